import type { CommandSpec, Flag } from "../command.ts";
import { LIMIT } from "./flags.ts";

const commands = (): Promise<typeof import("../agent/commands.ts")> => import("../agent/commands.ts");

const limits = "Limits:";
export const RUNNING: Flag[] = [
  { flags: "--model <name>", help: "a role, or provider:model (default: reasoning-high)" },
  { flags: "--cache", help: "keep replies, and reuse them for the very same requests" },
  { flags: "--max-steps <count>", help: "calls of the model (default 40)", type: "number", group: limits },
  { flags: "--max-tokens <count>", help: "tokens in all", type: "number", group: limits },
  { flags: "--max-cost <dollars>", help: "dollars in all; needs the model's price", type: "number", group: limits },
  { flags: "--max-output <tokens>", help: "of one reply (default 8,000)", type: "number", group: limits },
  { flags: "--max-context <tokens>", help: "of one request (default 80,000)", type: "number", group: limits },
];
const NO_LAND: Flag = { flags: "--no-land", help: "stop once it is verified, and leave it on its branch" };
const STARTING: Flag[] = [
  { flags: "--with-unrecorded", help: "take your unrecorded work in; it lands with the run's" },
  { flags: "--trace-id <id>", help: "the trace that it is part of", env: "COSM_TRACE_ID" },
];

const group = "With a model";

export const agentCommands: CommandSpec[] = [
  {
    usage: "agent <task>",
    group,
    summary: "Have a model do a task, and land it if verified",
    flags: [
      { flags: "--on <symbol>", help: "a symbol or file that it is about; may be repeated", type: "list" },
      NO_LAND,
      ...STARTING,
      ...RUNNING,
    ],
    examples: ['cosm agent "Reject empty paths in Router.Dispatch"', 'cosm agent "Round the tax down" --max-cost 0.5'],
    run: async (invocation) => (await commands()).agent(invocation),
  },
  {
    usage: "chat",
    group,
    summary: "Work with a model, turn by turn",
    flags: [...STARTING, ...RUNNING],
    examples: ["cosm chat", 'echo "What calls Router.Dispatch?" | cosm chat'],
    run: async (invocation) => (await commands()).chat(invocation),
  },
  {
    usage: "fix [file]",
    group,
    summary: "Have a model mend what fails",
    flags: [NO_LAND, ...RUNNING],
    examples: ["cosm fix", "cosm fix route/router.go"],
    run: async (invocation) => (await commands()).fix(invocation),
  },
  {
    usage: "continue [run]",
    group,
    summary: "Take a run up where it stopped",
    flags: [
      { flags: "-m, --message <words>", help: "tell the model more" },
      { flags: "--land", help: "land it, though it was started with --no-land" },
      NO_LAND,
      ...RUNNING,
    ],
    examples: ["cosm continue", 'cosm continue run-3f9a --max-steps 80 -m "The rate is in rates.py"'],
    run: async (invocation) => (await commands()).resume(invocation),
  },
  {
    usage: "history [run]",
    group,
    summary: "List runs, or show one's steps",
    flags: [LIMIT],
    examples: ["cosm history", "cosm history run-3f9a"],
    run: async (invocation) => (await import("../agent/past-runs.ts")).history(invocation),
  },
  {
    usage: "rollback [run]",
    group,
    summary: "Undo a run that landed, or discard one",
    examples: ["cosm rollback", "cosm rollback run-3f9a"],
    run: async (invocation) => (await import("../agent/past-runs.ts")).rollback(invocation),
  },
];
