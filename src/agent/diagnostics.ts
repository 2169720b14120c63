// What is wrong with the code, short of running it: parse errors, and uses that a change has broken.
import { randomUUID } from "node:crypto";
import { unique } from "../model/collections.ts";
import { CosmError } from "../model/errors.ts";
import { isRegular } from "../model/files.ts";
import { sourceReaderOf } from "../syntax/readers.ts";
import { bytesOf } from "../workspace/follow.ts";
import type { Sitting } from "./sitting.ts";

export interface Diagnostic {
  /** The symbol or the file that it is in. */
  address: string;
  message: string;
}

const ERRORS_PER_FILE = 5;

/** A rehearsal of the whole branch as one change to what it started from. */
async function brokenUses({ universe, run, checkpoint }: Sitting): Promise<Diagnostic[]> {
  const files = [];
  for (const { path, before, after } of await universe.changedFiles({ from: checkpoint.base, to: run.revision }))
    files.push({ path, base: before, entry: after, bytes: after && (await bytesOf(universe, after)) });
  if (files.length === 0) return [];
  // On a branch of its own, since the target may take no commits, and the run's has them all already.
  const acting = (): { agent: string; requestId: string } => ({ agent: run.agent_id, requestId: randomUUID() });
  const name = `${run.branch}-rehearsal`;
  await universe.createBranch({ ...acting(), name, parent: run.target }).catch((error) => {
    if (!(error instanceof CosmError && error.code === "exists")) throw error;
  });
  try {
    const { warnings } = await universe.write({
      ...acting(),
      at: { branch: name, revision: checkpoint.base, files },
      operation: "commit",
      intent: "Rehearse",
      options: { dryRun: true, allowSyntaxErrors: true, allowMarkers: true, revert: true, force: true },
      action: { type: "commit", targets: [] },
    });
    return warnings.flatMap(({ code, address = "", message }) => (code === "broken_use" ? { address, message } : []));
  } finally {
    await universe.deleteBranch({ ...acting(), name, force: true });
  }
}

/** In the file that was named, and in those that the caller had changed. Elsewhere it is the gates that find faults. */
export async function diagnose(sitting: Sitting): Promise<Diagnostic[]> {
  const { universe, run, checkpoint } = sitting;
  const { file, carried = [] } = checkpoint;
  const present = (await universe.listFiles({ revision: run.revision })).filter((entry) => isRegular(entry));
  const paths = unique([...(file ? [file] : []), ...carried.map(({ path }) => path)]);
  const found: Diagnostic[] = [];
  for (const path of paths.filter((one) => sourceReaderOf(one) && present.some((entry) => entry.path === one))) {
    const { errors } = await universe.outline({ agent: run.agent_id, at: { branch: run.branch }, path });
    for (const { line, message } of errors.slice(0, ERRORS_PER_FILE))
      found.push({ address: path, message: `${path}:${line}: syntax error: ${message}` });
  }
  return [...found, ...(await brokenUses(sitting))];
}
