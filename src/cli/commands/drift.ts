import { type CommandSpec, operationCommand } from "../command.ts";
import { driftLines } from "../render/drift.ts";
import { REV } from "./flags.ts";

export const driftCommand: CommandSpec = operationCommand({
  usage: "drift",
  group: "Read",
  summary: "Find calls with no route, queries on missing columns, and unset variables",
  flags: [{ flags: "--check", help: "exit with status 1 if any is found" }, REV],
  examples: ["cosm drift", "cosm drift --check"],
  operation: async () => (await import("../../operations/drift.ts")).drift,
  render: driftLines,
  status: ({ ok }) => (ok ? 0 : 1),
});
