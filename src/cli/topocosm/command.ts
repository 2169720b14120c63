import type { Flag, Outcome } from "../command.ts";

export type Given = Record<string, unknown>;

export interface ServerCommand {
  /** The word before it, as `token` is in `token create`. */
  group?: { name: string; summary: string };
  usage: string;
  summary: string;
  flags: Flag[];
  examples: string[];
  run(given: Given): Promise<Outcome>;
}
