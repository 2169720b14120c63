import type { CommandSpec } from "../command.ts";

export const verificationCommands: CommandSpec[] = [];
