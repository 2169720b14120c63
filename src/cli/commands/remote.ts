import type { CommandSpec } from "../command.ts";

export const remoteCommands: CommandSpec[] = [];
