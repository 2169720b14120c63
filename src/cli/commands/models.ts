import { numberText, plural } from "../../model/text.ts";
import type { RoleReport } from "../../providers/inspect.ts";
import type { Spend } from "../../providers/spend.ts";
import type { Memory } from "../../universe/retrieval/index.ts";
import { type CommandSpec, operationCommand } from "../command.ts";
import { colours, columns, tamed } from "../terminal.ts";

const memory = (): Promise<typeof import("../../operations/memory.ts")> => import("../../operations/memory.ts");
const group = "With a model";
const symbolFlag = { flags: "--symbol <symbol>", help: "a symbol or file; may be repeated", type: "list" } as const;

function spendText({ tokens, cost_usd }: Omit<Spend, "cached">): string {
  const cost = cost_usd === undefined ? "cost unknown" : `$${Number(cost_usd.toPrecision(3)).toFixed(6)}`;
  return tokens === undefined ? cost : `${plural(tokens, "token")}, ${cost}`;
}

function roleRow({ role, model, from, base_url, key_variable, priced, problem }: RoleReport): string[] {
  if (!model) return [role, colours.dim("not set")];
  const facts = [`from ${from}`, base_url, key_variable && `key in ${key_variable}`, priced === false && "no price"];
  return [role, model, problem ? colours.red(problem) : colours.dim(facts.filter(Boolean).join(", "))];
}

const models: CommandSpec = {
  usage: "models",
  group,
  summary: "Show which model each role is given, or try one",
  flags: [{ flags: "--try <role|provider:model>", help: "send it one short request" }],
  examples: ["cosm models", "cosm models --try reasoning-high", "cosm models --try ollama:qwen3:8b"],
  run: async ({ given }) => {
    const { describeRoles, tryModel } = await import("../../providers/inspect.ts");
    if (typeof given.try === "string") {
      const value = await tryModel(given.try);
      return { value, text: () => `${value.model} answered: ${tamed(value.answer)}\n${spendText(value)}\n` };
    }
    const value = await describeRoles();
    const how = `Set COSM_MODEL=provider:model, or roles in ${value.config_file}`;
    const lines = [...columns(value.roles.map(roleRow)), "", colours.dim(how)];
    return { value, text: () => `${lines.join("\n")}\n`, status: value.roles.some(({ problem }) => problem) ? 1 : 0 };
  },
};

function memoryLines({ id, kind, text, agent_id, time, symbols }: Memory): string[] {
  const since = { unchanged: "", changed: " (changed since)", gone: " (gone)" };
  return [
    `${colours.yellow(id)} ${kind} ${colours.dim(`by ${agent_id}, ${time.slice(0, 10)}`)}`,
    ...symbols.map(({ address, state }) => `  on ${address}${colours.yellow(since[state])}`),
    text.replace(/^/gm, "  "),
  ];
}

export const modelCommands: CommandSpec[] = [
  models,
  operationCommand({
    usage: "embed [paths...]",
    group,
    summary: "Make the vectors for search by meaning; it resumes",
    flags: [{ flags: "--dry-run", help: "count the symbols that lack one, and send no code" }],
    examples: ["cosm embed", "cosm embed api --dry-run"],
    operation: async () => (await import("../../operations/finding.ts")).embed,
    render: ({ model, embedded, missing, total, ...spend }) =>
      missing > 0
        ? `${numberText(missing)} of ${plural(total, "symbol")} would be given to ${model}.`
        : `Embedded ${plural(embedded, "symbol")} with ${model} (${spendText(spend)}); ${numberText(total)} in all.`,
  }),
  operationCommand({
    usage: "memory note <text...>",
    group,
    summary: "Keep a fact or a failure for later runs",
    flags: [symbolFlag, { flags: "--kind <fact|failure>", help: "what it is (default fact)" }],
    examples: ['cosm memory note "Prices are in cents" --symbol quote'],
    operation: async () => (await memory()).note,
    input: ({ given: { text, symbol, kind } }) => ({ text: [text].flat().join(" "), symbols: symbol, kind }),
    render: memoryLines,
  }),
  operationCommand({
    usage: "memory recall [words...]",
    group,
    summary: "Show the notes about symbols, their neighbours or words",
    flags: [
      symbolFlag,
      { flags: "--kind <fact|failure>", help: "only notes of this kind" },
      { flags: "-n, --limit <count>", help: "at most this many (default 10)", type: "number" },
    ],
    examples: ["cosm memory recall", "cosm memory recall --symbol quote", "cosm memory recall rounding"],
    operation: async () => (await memory()).recall,
    input: ({ given: { words = [], symbol, ...rest } }) => ({
      ...rest,
      query: [words].flat().join(" "),
      symbols: symbol,
    }),
    render: ({ memories, total }) => [
      ...(total === 0 ? ["No notes."] : memories.flatMap(memoryLines)),
      ...(total > memories.length ? [colours.dim(`${total - memories.length} more: raise --limit`)] : []),
    ],
  }),
  operationCommand({
    usage: "memory forget <id>",
    group,
    summary: "Drop a note",
    examples: ["cosm memory forget 3f9a1c0b5d7e2468"],
    operation: async () => (await memory()).forget,
    render: ({ id }) => `Forgot ${id}.`,
  }),
];
