import type { CommandSpec } from "../command.ts";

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
      { flags: "--model <name>", help: "a role, or provider:model (default reasoning-high)" },
      { flags: "--max-steps <count>", help: "calls of the model, for each batch", type: "number" },
      { flags: "--max-tokens <count>", help: "for each batch", type: "number" },
      { flags: "--max-cost <dollars>", help: "for each batch", type: "number" },
    ],
    examples: ["cosm propagate --dry-run", "cosm propagate", "cosm propagate --auto --watch"],
    run: async (invocation) => (await import("../propagate.ts")).runPropagate(invocation),
  },
];
