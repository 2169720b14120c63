import type { CommandSpec } from "../command.ts";

export const fleetCommands: CommandSpec[] = [];
