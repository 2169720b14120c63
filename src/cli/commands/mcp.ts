import type { CommandSpec } from "../command.ts";

export const mcpCommands: CommandSpec[] = [];
