import type { CommandSpec } from "../command.ts";

export const fleetRunningCommands: CommandSpec[] = [];
