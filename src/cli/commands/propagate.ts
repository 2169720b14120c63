import type { CommandSpec } from "../command.ts";
import { RUNNING } from "./agent.ts";

export const propagateCommands: CommandSpec[] = [
  {
    usage: "propagate",
    group: "With a model",
    summary: "After a contract changes, propose patches for its dependants",
    flags: [
      { flags: "--from <revision>", help: "the trunk's changes after this one (default: since the last time)" },
      { flags: "--dry-run", help: "list the dependants in order, and change nothing" },
      { flags: "--auto", help: "land a batch that verifies, and drop one that does not" },
      { flags: "--watch", help: "go on as changes land; with --json, one line for each batch" },
      ...RUNNING,
    ],
    examples: ["cosm propagate --dry-run", "cosm propagate", "cosm propagate --auto --watch"],
    run: async (invocation) => (await import("../propagate.ts")).runPropagate(invocation),
  },
];
