import { compareText } from "../../model/collections.ts";
import { CosmError } from "../../model/errors.ts";
import { isRegular } from "../../model/files.ts";
import { sourceReaderOf } from "../../syntax/readers.ts";
import type { Universe } from "../../universe/universe.ts";

/** A function that the agents compete for. */
export interface Target {
  address: string;
  path: string;
  lineComment: string;
}

const FILES = 3;
const FUNCTIONS_PER_FILE = 3;
/** A file near this size is likely to hold several functions, and is quick to parse. */
const USUAL_BYTES = 5000;

async function targetsIn(universe: Universe, path: string): Promise<Target[]> {
  const lineComment = sourceReaderOf(path)?.language.lineComment;
  if (!lineComment) return [];
  const { symbols, errors } = await universe.outline({ agent: "stress", path });
  if (errors.length > 0) return [];
  const targets: Target[] = [];
  for (const { address, kind } of symbols) {
    if (targets.length === FUNCTIONS_PER_FILE) break;
    if (kind !== "Function" && kind !== "Method") continue;
    const { source } = await universe.show({ agent: "stress", symbol: address });
    // A function that shares a line with other code has no line of its own above it for a comment.
    if (/[\r\n]$/.test(source)) targets.push({ address, path, lineComment });
  }
  return targets;
}

/** A few functions in a few files: few, so that the agents get in each other's way. */
export async function chooseTargets(universe: Universe): Promise<Target[]> {
  const files = await universe.listFiles({ revision: await universe.revisionOf({ revision: "HEAD" }) });
  const oddness = ({ size }: { size: number }): number => Math.abs(size - USUAL_BYTES);
  const chosen: Target[][] = [];
  for (const file of files.sort(
    (left, right) => oddness(left) - oddness(right) || compareText(left.path, right.path),
  )) {
    const targets = isRegular(file) ? await targetsIn(universe, file.path) : [];
    if (targets.length > 0 && chosen.push(targets) === FILES) break;
  }
  if (chosen.length > 0) return chosen.flat();
  const hint = "Record some source code first, or try it in the folder that cosm demo makes.";
  throw new CosmError("not_found", "The trunk has no function for the agents to edit", hint);
}
