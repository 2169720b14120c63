import type { CommandSpec } from "../command.ts";

export const hostCommands: CommandSpec[] = [];
