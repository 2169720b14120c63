import type { CommandSpec } from "../command.ts";

export const modelCommands: CommandSpec[] = [];
