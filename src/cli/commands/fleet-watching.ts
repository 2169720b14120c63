import type { CommandSpec } from "../command.ts";

export const fleetWatchingCommands: CommandSpec[] = [];
