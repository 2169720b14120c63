import type { CommandSpec } from "../command.ts";

export const propagateCommands: CommandSpec[] = [];
