import type { CommandSpec } from "../command.ts";

export const fleetSharingCommands: CommandSpec[] = [];
