import type { CommandSpec } from "../command.ts";

export const dispatchCommands: CommandSpec[] = [];
