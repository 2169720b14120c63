import type { CommandSpec } from "../command.ts";

export const brainCommands: CommandSpec[] = [];
