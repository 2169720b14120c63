import type { CommandSpec } from "../command.ts";

export const lspCommands: CommandSpec[] = [];
