import type { CommandSpec } from "../command.ts";

export const linkCommands: CommandSpec[] = [];
