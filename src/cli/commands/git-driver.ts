import type { CommandSpec } from "../command.ts";

export const gitDriverCommands: CommandSpec[] = [];
