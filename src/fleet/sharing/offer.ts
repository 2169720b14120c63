// All that a handed molecule would do, for the admin who must accept it or not. Every word of it is a stranger's, so
// none can start a line of its own.
import type { Step } from "../../model/molecules/shapes.ts";
import { assignmentLines, commandLine, spelt } from "../../model/molecules/spelling.ts";
import type { Offer } from "../../operations/molecules.ts";

const word = (text: string): string => commandLine([text]);
const under = (label: string, lines: string[]): string[] =>
  lines.map((line, at) => `  ${(at === 0 ? label : "").padEnd(12)}${line}`);
const maybe = (text: string | undefined): string[] => (text === undefined ? [] : [word(text)]);

function stepLines(step: Step): string[] {
  const prompt = step.prompt === undefined ? [] : spelt(step.prompt).split("\n");
  return [
    `Step ${[step.id, step.title].flatMap(maybe).join(" ")} (${step.kind})`,
    ...under("after", step.needs.map(word)),
    ...under("adapter", maybe(step.adapter)),
    ...under("model", maybe(step.model)),
    ...under("runs", step.command ? [commandLine(step.command)] : []),
    ...under(
      "prompt",
      prompt.map((line) => `> ${line}`),
    ),
    ...under("environment", assignmentLines(step.env)),
    ...under("writes", maybe(step.output)),
    ...under("gates", step.gates.map(commandLine)),
  ];
}

export function offerLines({ molecule, from, by, spec }: Offer): string[] {
  return [
    `${molecule} ${word(spec.title)}`,
    ...under("from", [`${word(by)} in ${from ?? "a linked universe that you may not read"}`]),
    ...under("role", [word(spec.role)]),
    ...under("formula", [word(spec.formula)]),
    ...under("lands on", [word(spec.target)]),
    ...under("network", [spec.egress === "deny" ? "denied" : "allowed"]),
    ...under("symbols", spec.symbols.map(word)),
    ...under("variables", assignmentLines(spec.variables)),
    ...under("gates", spec.gates.map(commandLine)),
    ...spec.steps.flatMap(stepLines),
  ];
}
