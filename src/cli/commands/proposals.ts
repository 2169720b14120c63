import type { CommandSpec } from "../command.ts";

export const proposalCommands: CommandSpec[] = [];
