// Where the participants are on the canvas. It is a small file that can be committed, and lost with no harm.
import { join } from "node:path";
import * as z from "zod";
import { compareText } from "../../model/collections.ts";
import { CosmError } from "../../model/errors.ts";
import { bytesAt, rewriteAll } from "./files.ts";

const FILE = "genesis.json";
const coordinate = z.number().min(0).max(100_000);
export const pointSchema = z.tuple([coordinate, coordinate]);
export type Point = z.infer<typeof pointSchema>;

const textAt = (root: string): string | undefined => bytesAt(join(root, FILE))?.toString();

function parsed(text: string | undefined): Map<string, Point> | undefined {
  try {
    const entries = Object.entries(JSON.parse(text?.trim() || "{}"));
    return new Map(entries.map(([id, point]) => [id, pointSchema.parse(point)]));
  } catch {
    return undefined;
  }
}

export const readPositions = (root: string): Map<string, Point> => parsed(textAt(root)) ?? new Map();

/** One to a line and sorted, so that two people's moves merge. */
export function writePositions(root: string, moved: Iterable<readonly [string, Point]>): void {
  const before = textAt(root);
  const known = parsed(before);
  if (!known) throw new CosmError("invalid", `${FILE} does not hold positions`, "Mend it or delete it, and try again.");
  const lines = [...new Map([...known, ...moved])]
    .sort(([left], [right]) => compareText(left, right))
    .map(([id, point]) => `  ${JSON.stringify(id)}: [${point.map(Math.round).join(", ")}]`);
  rewriteAll(root, [{ path: FILE, before, after: `{\n${lines.join(",\n")}\n}\n` }]);
}
