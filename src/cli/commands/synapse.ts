import type { CommandSpec } from "../command.ts";

export const synapseCommands: CommandSpec[] = [];
