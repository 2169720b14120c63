import type { CommandSpec } from "../command.ts";

export const gitCheckoutCommands: CommandSpec[] = [];
