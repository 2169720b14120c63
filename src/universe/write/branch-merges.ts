// `sync` and `land`: merging one branch into another.
import { CosmError } from "../../model/errors.ts";
import { brief, plural, shellWord, someOf } from "../../model/text.ts";
import { divergence } from "../../store/ancestry.ts";
import type { StoredRevision } from "../../store/revisions.ts";
import { EMPTY_TREE, type TreeEdit } from "../../store/trees.ts";
import { homeOf, unlandedBelow } from "../branches.ts";
import { basesOf, divergenceOf } from "../checkouts/fork-point.ts";
import { findTracked } from "../checkouts/tracked.ts";
import { describeChanges } from "../describe-changes.ts";
import { compare } from "../difference.ts";
import { renamesIn } from "../history/changes.ts";
import { Identities } from "../identity.ts";
import { assertMayLand } from "../molecules/fencing.ts";
import { Code, type Position } from "../position.ts";
import { findRevision, headOf, readBranch } from "../refs.ts";
import type { Action, FileConflict, FileMove, WriteRequest } from "../requests.ts";
import type { Snapshot } from "../snapshot.ts";
import { brokenUseWarning, checkFiles } from "./checks.ts";
import { claimsOf } from "./claims.ts";
import {
  assertUnbroken,
  brokenIn,
  type Contracts,
  combine,
  combineOrRefuse,
  conflictError,
  type Sides,
} from "./combine.ts";
import { mergeTrees } from "./merge-trees.ts";
import { addFileMoves, emptyStep, recordingStep, type Step } from "./step.ts";

interface Meeting {
  branch: string;
  ours: StoredRevision;
  theirs: StoredRevision;
  sides: Sides;
}

/** Where two sides have merged each other there are several bases, and their own merge is the true one. */
async function baseTree(snapshot: Snapshot, [first, ...others]: readonly StoredRevision[]): Promise<string> {
  let tree = first?.tree ?? EMPTY_TREE;
  for (const other of others) {
    const base = await baseTree(snapshot, (await divergence(snapshot.db, first ?? other, other)).bases);
    ({ tree } = await mergeTrees(snapshot, { base, ours: tree, theirs: other.tree }, { ours: "base", theirs: "base" }));
  }
  return tree;
}

async function meet(
  snapshot: Snapshot,
  branch: string,
  theirs: StoredRevision,
  label: string,
  isLanding = false,
): Promise<Meeting> {
  const ours = await headOf(snapshot.db, branch);
  const found = await (isLanding
    ? divergenceOf(snapshot.db, label, theirs, ours)
    : divergenceOf(snapshot.db, branch, ours, theirs));
  const bases = await basesOf(snapshot.db, found);
  const [onlyOurs, onlyTheirs] = isLanding ? [found.onlyTheirs, found.onlyOurs] : [found.onlyOurs, found.onlyTheirs];
  if (bases.length === 0 && (await findTracked(snapshot.db, snapshot.trunk))) {
    const hint = "Bring in the history that joins them, and try again: cosm git import .";
    throw new CosmError("not_found", `The commit that ${branch} and ${label} both come from is not imported`, hint);
  }
  const sides = {
    base: await baseTree(snapshot, bases),
    ours: { tree: ours.tree, label: branch, revisions: onlyOurs },
    theirs: { tree: theirs.tree, label, revisions: onlyTheirs },
  };
  return { branch, ours, theirs, sides };
}

/** A merge revision's own changes are those that neither parent has. What it only carries stays its author's. */
async function mergeStep(
  snapshot: Snapshot,
  request: WriteRequest,
  meeting: Meeting,
  tree: string,
  intent: string,
): Promise<Step> {
  const { branch, ours, theirs, sides } = meeting;
  const renames = await renamesIn(snapshot.db, sides.theirs.revisions);
  const difference = await compare(Code.of(snapshot, ours), tree, {
    renames,
    newcomers: new Identities(snapshot, theirs.identities),
  });
  const step = await recordingStep(snapshot, request, {
    branch,
    parents: [ours, theirs],
    difference,
    intent: request.intent ?? intent,
  });
  const theirFiles: TreeEdit[] = [];
  for (const { path } of difference.files) theirFiles.push([path, await snapshot.trees.entry(theirs.tree, path)]);
  const fromTheirs = await compare(
    Code.of(snapshot, theirs).withTree(await snapshot.trees.update(tree, theirFiles)),
    tree,
  );
  const own = new Set(fromTheirs.symbols.map(({ id }) => id));
  if (step.recording) step.recording.rows = step.recording.rows.filter((row) => own.has(row.symbol_id));
  if (request.action.type === "land") step.claims = await claimsOf(difference);
  return step;
}

export async function landStep({ snapshot }: Position, request: WriteRequest, branch: string): Promise<Step> {
  const { db } = snapshot;
  if (!request.options?.dryRun) await assertMayLand(db, branch);
  const trunk = await homeOf(snapshot, branch);
  const source = await readBranch(db, branch);
  const meeting = await meet(snapshot, trunk, await headOf(db, branch), branch, true);
  const { sides, ours } = meeting;
  const work = sides.theirs.revisions;
  const below = await unlandedBelow(snapshot, branch);
  if (below.length > 0 && work.length > 0) {
    const hint = `Land ${below.length === 1 ? "it" : "them"} first, or all in order: cosm land --stack`;
    throw new CosmError("unlanded", `${branch} is stacked on ${someOf(below)}, which has not landed`, hint, {
      branches: below,
    });
  }
  const { force } = request.options ?? {};
  const hint = `${trunk} is untouched. Run cosm sync, settle what it reports, commit, and land again.`;
  const tree = await combineOrRefuse(snapshot, sides, hint, force);
  const exactly = request.action.type === "land" ? request.action.exactly : undefined;
  if (exactly !== undefined && tree !== (await findRevision(db, exactly, branch)).tree)
    throw new CosmError("stale", `${trunk} or ${branch} has moved since ${brief(exactly)}`, "Sync, and verify again.");
  for (const contracts of force ? [] : (JSON.parse(source.unsettled) as Contracts[])) {
    const mend = `${trunk} is untouched. Update the use, commit and land again, or add --force.`;
    // Where they were noted, this branch was "ours".
    await assertUnbroken(
      snapshot,
      { ...sides, ours: sides.theirs, theirs: sides.ours },
      await brokenIn(snapshot, tree, contracts),
      mend,
    );
  }
  const intents = work
    .filter(({ operation }) => operation !== "sync")
    .map(({ intent }) => intent.split("\n", 1)[0] ?? "");
  const intent = `Land ${branch}: ${intents.length === 1 ? intents[0] : plural(intents.length, "revision")}`;
  const step =
    intents.length === 0 && tree === ours.tree
      ? emptyStep(trunk, ours, intent)
      : await mergeStep(snapshot, request, meeting, tree, intent);
  step.heads.set(branch, source.revision);
  const stays = (await findTracked(db, branch)) !== undefined;
  const landing = { branch, sequences: trunk === snapshot.trunk ? work.map(({ sequence }) => sequence) : [], stays };
  return step.recording ? { ...step, landing } : step;
}

export async function syncStep(
  position: Position,
  request: WriteRequest,
  action: Extract<Action, { type: "sync" }>,
): Promise<Step> {
  const { snapshot, branch } = position;
  const theirs = await findRevision(snapshot.db, action.from, branch);
  const meeting = await meet(snapshot, branch, theirs, theirs.hash === action.from ? brief(theirs.hash) : action.from);
  const { sides, ours } = meeting;
  const intent = `Sync ${branch} with ${sides.theirs.label}`;
  // A branch of git's keeps its commit under all that it takes in, so it is never simply moved.
  const isSimplyBehind = sides.ours.revisions.length === 0 && !(await findTracked(snapshot.db, branch));
  const wasReset = isSimplyBehind && sides.base !== theirs.tree && branch !== snapshot.trunk;
  if (sides.theirs.revisions.length === 0 && !wasReset) return emptyStep(branch, ours, intent);
  if (branch === snapshot.trunk)
    throw new CosmError(
      "invalid",
      `${branch} takes other branches only by landing`,
      "Run cosm land in the branch's workspace.",
    );
  if (isSimplyBehind) {
    const step = { ...emptyStep(branch, ours, intent), moveTo: theirs.hash };
    step.receipt.changes = await describeChanges(
      await compare(Code.of(snapshot, ours), theirs.tree),
      request.options?.dryRun,
    );
    return step;
  }

  const merged = await combine(snapshot, sides);
  const open = merged.conflicts.filter(({ path }) => !action.resolved?.includes(path));
  if (open.length > 0 && !action.resolved) return markersStep(position, meeting, merged.tree, open);
  if (open.length > 0) {
    throw await conflictError(
      snapshot,
      sides,
      open.flatMap(({ conflicts }) => conflicts),
      "Start again: cosm sync --abort, then cosm sync",
    );
  }
  const tree = await withResolutions(position, request, merged.tree, action.resolved ?? []);
  const step = await mergeStep(snapshot, request, meeting, tree, intent);
  const broken = await brokenIn(snapshot, tree, merged.contracts);
  // Refusing here would leave no way to mend the use. It is the landing that is refused, until then.
  if (broken.length > 0) step.unsettled = merged.contracts;
  step.receipt.warnings = broken.map(brokenUseWarning);
  if (!action.resolved) return step;
  // The merged files have been on disk since the conflict; only what they are based on changes.
  const rebased = (await snapshot.trees.diff(ours.tree, tree)).map(({ path, after }) => ({ path, base: after }));
  return addFileMoves(snapshot, step, rebased);
}

async function withResolutions(
  { snapshot, disk, branch }: Position,
  request: WriteRequest,
  merged: string,
  paths: readonly string[],
): Promise<string> {
  const edits: TreeEdit[] = [];
  for (const path of paths) edits.push([path, await snapshot.trees.entry(disk.tree, path)]);
  const tree = await snapshot.trees.update(merged, edits);
  const head = Code.of(snapshot, await headOf(snapshot.db, branch));
  const { files } = await compare(head, await snapshot.trees.update(head.tree, edits));
  await checkFiles(snapshot, files, request.options ?? {});
  return tree;
}

/** Records nothing. The merge goes to the workspace as unrecorded changes, with markers where the sides conflict. */
async function markersStep(
  { snapshot, files }: Position,
  { branch, ours, theirs, sides }: Meeting,
  tree: string,
  conflicts: FileConflict[],
): Promise<Step> {
  const incoming = await snapshot.trees.diff(ours.tree, tree);
  const error = await conflictError(
    snapshot,
    sides,
    conflicts.flatMap((file) => file.conflicts),
    "",
  );
  const touched = new Set([...incoming, ...conflicts].map(({ path }) => path));
  const busy = files.map(({ path }) => path).filter((path) => touched.has(path));
  if (busy.length > 0) {
    const hint = `The markers would mix with unrecorded work. Record it, then sync again: cosm commit ${busy.map(shellWord).join(" ")} -m INTENT`;
    throw new CosmError("conflict", error.message, hint, error.details);
  }
  const step = emptyStep(branch, ours, `Start to sync ${branch} with ${sides.theirs.label}`);
  step.receipt.merging = { from: theirs.hash, message: error.message, conflicts };
  return addFileMoves(
    snapshot,
    step,
    incoming.map((change): FileMove => ({ ...change, base: change.before })),
  );
}
