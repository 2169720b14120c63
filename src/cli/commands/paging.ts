// The flags of the commands that walk the graph.
import type { Flag } from "../command.ts";

export const OFFSET: Flag = { flags: "--offset <count>", help: "pass over this many first", type: "number" };

export const PAGING: Flag[] = [
  { flags: "-n, --limit <count>", help: "at most this many of each list (default 100)", type: "number" },
  OFFSET,
];

export const FROM: Flag = { flags: "--from <revision>", help: "count the changes from this revision or branch" };
