import type { CommandSpec } from "../command.ts";

export const gitHistoryCommands: CommandSpec[] = [];
