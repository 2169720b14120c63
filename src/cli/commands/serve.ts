import type { CommandSpec } from "../command.ts";

export const serveCommands: CommandSpec[] = [];
