// What a worker is told.
import type { Molecule, StepState } from "../model/molecules/shapes.ts";
import { shellWord } from "../model/text.ts";
import { stepToDo } from "./added-steps.ts";

const HOW_TO_ANSWER = `Work only in the current folder. The fleet records and lands your changes, so do not commit or land them.
Answer with what you did and found. Put each finding on a line of its own that ends with its sources, which are checked:

CLAIM: Empty paths are refused [router.go#Router.Dispatch, router_test.go]`;

export const commandText = (words: readonly string[]): string =>
  words.map((word) => (/^-[\w=./-]*$/.test(word) ? word : shellWord(word))).join(" ");

export const section = (heading: string, ...parts: (string | undefined | false)[]): string[] => {
  const body = parts.filter(Boolean);
  return body.length > 0 ? [[heading, ...body].join("\n\n")] : [];
};

export const bullets = (items: readonly string[]): string =>
  items.map((item) => `- ${item.replaceAll("\n", "\n  ")}`).join("\n");

export const stepTitle = ({ id, title }: StepState): string => (title ? `${id}: ${title}` : id);

function stepSections(molecule: Molecule, step: StepState, troubles: readonly string[]): string[] {
  const refused = molecule.refusals.filter((one) => one.step === step.id);
  const refusals = refused.map(({ agent_id, claim, reason }) => `${agent_id} refused "${claim.text}": ${reason}`);
  const isNews = !refused.some(({ reason }) => step.feedback?.endsWith(reason));
  return [
    ...section(`## Your step, ${stepTitle(step)}`, step.prompt ?? commandText(step.command ?? [])),
    ...section("### To settle", bullets(troubles)),
    ...section("### Claims that were refused", bullets(refusals)),
    ...section("### What went wrong before", isNews && step.feedback),
    ...section("### Gates that it must pass", bullets(step.gates.map(commandText))),
    ...section(
      "### How to answer",
      step.kind === "agent" && HOW_TO_ANSWER,
      step.kind !== "command" && step.output && `Your answer is saved as ${step.output}.`,
    ),
  ];
}

/** `troubles` are what a merge has left in the worker's workspace. */
export function briefingOf(molecule: Molecule, step = stepToDo(molecule), troubles: readonly string[] = []): string {
  const { spec, steps } = molecule;
  const done = steps.filter(({ status }) => status === "recorded");
  const parts = [
    `# ${spec.title}`,
    `You are the ${spec.role} of ${molecule.molecule}, a task in steps whose work lands on ${spec.target}.`,
    ...section("## Given", bullets(Object.entries(spec.variables).map(([name, value]) => `${name}: ${value}`))),
    ...section("## It means to change", bullets(spec.symbols)),
    ...section("## Steps", bullets(steps.map((one) => `[${done.includes(one) ? "x" : " "}] ${stepTitle(one)}`))),
    ...section("## Gates for the whole", bullets(spec.gates.map(commandText))),
    ...section("## What earlier steps found", ...done.flatMap((one) => section(`### ${stepTitle(one)}`, one.evidence))),
    ...(step ? stepSections(molecule, step, troubles) : []),
  ];
  return `${parts.join("\n\n")}\n`;
}
