import type { CommandSpec } from "../command.ts";

export const shellCommands: CommandSpec[] = [];
