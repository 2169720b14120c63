import type { CommandSpec } from "../command.ts";

export const prismCommands: CommandSpec[] = [];
