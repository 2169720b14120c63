import type { Lineage } from "../../model/shapes.ts";
import type { NewContent } from "../../store/contents.ts";
import type { NewRevision, StoredRevision } from "../../store/revisions.ts";
import { analysisKeyOf, keyText } from "../analyses.ts";
import { cutsOf } from "../analysis-worker.ts";
import type { Tracking } from "../checkouts/tracking.ts";
import { describeChanges } from "../describe-changes.ts";
import type { Difference } from "../difference.ts";
import { type ChangeRow, changeRows } from "../history/changes.ts";
import type { Target } from "../identity.ts";
import { type IndexUpdate, indexUpdate } from "../indexing.ts";
import type { Effects } from "../operation-log.ts";
import type { BranchRow } from "../refs.ts";
import type { FileMove, Receipt, WriteRequest } from "../requests.ts";
import type { Sighting } from "../sightings.ts";
import type { Snapshot } from "../snapshot.ts";
import { assertAtHand } from "./checks.ts";
import { relocations } from "./claims.ts";
import type { Contracts } from "./combine.ts";

/** A revision that is ready to store. */
export interface Recording {
  revision: NewRevision;
  rows: Omit<ChangeRow, "sequence">[];
  /** The contents of the changed files, all of which are read back. */
  written: string[];
  index?: IndexUpdate;
  relocated: Target[];
}

/** Whose a revision is. */
export type Authorship = Pick<WriteRequest, "agent" | "operation" | "lineage" | "options">;

/** A revision that is made again, on another parent. */
export interface Replayed {
  author: Authorship;
  step: Step;
}

/** What a write does beside git. */
export interface Following {
  /** Oldest first. */
  replays: Replayed[];
  /** As they are to be; they are made where they are new. */
  branches: BranchRow[];
  index?: IndexUpdate;
  tracking: Tracking;
}

/** All that a write will do, as data. It holds while the branches in `heads` stay where they were. */
export interface Step {
  branch: string;
  /** By branch; it has `branch`, unless this step makes that. */
  heads: Map<string, string>;
  recording?: Recording;
  /** Moves the branch to a revision that exists. */
  moveTo?: string;
  contents: NewContent[];
  claims: Target[];
  /** On a private branch the work is already done, and a lease only earns a warning. */
  leasesWarn?: boolean;
  sightings: Sighting[];
  /** A branch whose revisions reach the trunk in this step. One of git's `stays` on its commit. */
  landing?: { branch: string; sequences: number[]; stays?: boolean };
  following?: Following;
  /** Contracts that this step breaks, to be checked again when the branch lands. */
  unsettled?: Contracts;
  /** Puts back what an operation did to branches' existence, workspaces or settings. */
  reverses?: Effects;
  description: string;
  receipt: Omit<Receipt, "revision" | "changed">;
}

export function emptyStep(branch: string, head: StoredRevision, description: string): Step {
  const receipt = { changes: [], warnings: [], symbols: [], files: [] };
  return {
    branch,
    heads: new Map([[branch, head.hash]]),
    contents: [],
    claims: [],
    sightings: [],
    description,
    receipt,
  };
}

export interface RevisionPlan {
  branch: string;
  parents: [StoredRevision, ...StoredRevision[]];
  /** From the first parent. */
  difference: Difference;
  intent: string;
  undoes?: string[];
  refactored?: boolean;
  /** The caller moves the index itself. */
  leavesIndex?: boolean;
}

export async function recordingStep(snapshot: Snapshot, request: Authorship, plan: RevisionPlan): Promise<Step> {
  const { branch, parents, difference, intent } = plan;
  const { before, after, files } = difference;
  const { prompt: _, ...lineage }: Lineage = request.lineage ?? {};
  const identities = await snapshot.trees.diff(before.identities.tree, after.identities.tree);
  const step = emptyStep(branch, parents[0], intent);
  const isIndexed = branch === snapshot.trunk && !request.options?.dryRun && !plan.leavesIndex;
  step.recording = {
    revision: {
      tree: after.tree,
      identities: after.identities.tree,
      parents: parents.map(({ hash }) => hash),
      agent: request.agent,
      intent,
      time: new Date().toISOString(),
      lineage,
      operation: request.operation,
      undoes: plan.undoes ?? [],
    },
    rows: changeRows(difference, plan.refactored ?? false),
    written: files.flatMap(({ after: entry }) => (entry && entry.kind !== "submodule" ? [entry.hash] : [])),
    index: isIndexed ? await indexUpdate(snapshot, after.tree) : undefined,
    relocated: await relocations(difference),
  };
  step.contents = await draftedContents(
    snapshot,
    [...files, ...identities].map(({ path, after: entry }) => ({ path, after: entry })),
  );
  step.receipt.changes = await describeChanges(difference, request.options?.dryRun);
  return step;
}

/**
 * Asks the workspace to move files. Both sides of each move are stored: the workspace needs them to finish the job
 * after a crash, and the unrecorded text that a move replaces can be had back.
 */
export async function addFileMoves(snapshot: Snapshot, step: Step, moves: FileMove[]): Promise<Step> {
  const contents = [...step.contents, ...(await draftedContents(snapshot, moves))];
  return { ...step, contents, receipt: { ...step.receipt, files: moves } };
}

async function draftedContents(snapshot: Snapshot, moves: readonly FileMove[]): Promise<NewContent[]> {
  const files = moves.flatMap(({ path, before, after, base }) =>
    [before, after, base].flatMap((entry) => (entry && entry.kind !== "submodule" ? [{ path, entry }] : [])),
  );
  await assertAtHand(
    snapshot,
    files.map(({ path, entry }) => ({ path, hash: entry.hash })),
  );
  const contents = new Map<string, NewContent>();
  for (const file of files) {
    const { hash } = file.entry;
    const bytes = snapshot.draft.contents.get(hash);
    if (!bytes || contents.has(hash)) continue;
    const key = analysisKeyOf(file);
    const document = await snapshot.document(file);
    const cuts =
      (key && snapshot.draft.analyses.get(keyText(key))?.cuts) ??
      (document ? cutsOf(document.text, document.outline) : []);
    contents.set(hash, { hash, bytes, cuts });
  }
  return [...contents.values()];
}
