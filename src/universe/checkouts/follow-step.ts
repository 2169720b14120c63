// Moving a branch to where git's is. It is a record: neither a lease nor a check can refuse it.
import { sameEntry } from "../../model/files.ts";
import { brief, plural } from "../../model/text.ts";
import { descendsFrom, divergence, revisionsSince } from "../../store/ancestry.ts";
import { readRevision, type StoredRevision } from "../../store/revisions.ts";
import { EMPTY_TREE } from "../../store/trees.ts";
import { indexUpdate } from "../indexing.ts";
import type { Position } from "../position.ts";
import { type BranchRow, findBranch, headOf, readBranch } from "../refs.ts";
import type { FollowAction, WriteRequest } from "../requests.ts";
import type { Snapshot } from "../snapshot.ts";
import { emptyStep, type Following, type Step } from "../write/step.ts";
import { Absorptions, absorbedBy, isAbsorbed } from "./absorb.ts";
import { Replay } from "./replay.ts";
import { shelvedWorks } from "./shelf.ts";
import { type Candidate, type Origin, type Scene, Sorting } from "./sorting.ts";
import { allTracked, findTracked, parentOf, pendingUpTo, type TrackedBranch, worksOf } from "./tracked.ts";

/** Of the commits that one move brings, only the newest are searched one by one. */
const MOST_SEARCHED = 100;
/** A query pays for each file in which its tree differs from the index's. Past this, moving the index is cheaper. */
const MOST_FILES_FROM_INDEX = 24;

/** A branch that stands for git's, as it was before this step. */
interface Line {
  row: BranchRow;
  /** Undefined for a branch that this step makes. */
  head?: StoredRevision;
  commit?: StoredRevision;
  pending: StoredRevision[];
}

async function lineOf({ db }: Snapshot, { branch, mirror }: TrackedBranch, next?: string): Promise<Line> {
  const head = await headOf(db, branch);
  const commit = mirror === null ? undefined : await readRevision(db, mirror);
  return { row: await readBranch(db, branch), head, commit, pending: await pendingUpTo(db, head, [mirror, next]) };
}

/** A branch that an import made is git's own. A private one that has the name keeps it. */
async function newLine({ db, trunk }: Snapshot, agent: string, { ref, commit }: FollowAction): Promise<Line> {
  const namesake = await findBranch(db, ref);
  const head = namesake && (await readRevision(db, namesake.revision));
  const users = await db.selectFrom("workspaces").select("name").where("branch", "=", ref).execute();
  if (namesake && head?.gitHash && users.length === 0) return { row: namesake, head, commit: head, pending: [] };
  const name = namesake ? `git:${ref}` : ref;
  return { row: { name, revision: commit, parent: trunk, agent_id: agent, unsettled: "[]" }, pending: [] };
}

async function candidatesOf(snapshot: Snapshot, origin: Origin, revisions: StoredRevision[]): Promise<Candidate[]> {
  return (await worksOf(snapshot, revisions)).map((work) => ({ ...work, origin }));
}

/** What is pending on a branch and not on this disk. If it went with a worktree or the branch, it is on none. */
async function unseenOn(snapshot: Snapshot, { head, pending }: Line, action: FollowAction): Promise<Candidate[]> {
  if (!head || (!action.isGone && !action.isAbandoned)) return candidatesOf(snapshot, "unseen", pending);
  const { db, trunk } = snapshot;
  const unlanded = new Set((await revisionsSince(db, await headOf(db, trunk), head)).map(({ hash }) => hash));
  const isTrunk = (await findTracked(db, trunk))?.ref === action.ref;
  const candidates: Candidate[] = [];
  for (const work of await worksOf(snapshot, pending)) {
    const { hash, operation } = work.revision;
    const isSafe = operation === "sync" || (!isTrunk && (!unlanded.has(hash) || (await isAbsorbed(db, hash))));
    if (!isSafe) candidates.push({ ...work, origin: operation === "land" && !action.isGone ? "unseen" : "reopened" });
  }
  return candidates;
}

/** The commits that may have absorbed something, oldest first. */
async function newCommits(
  { db }: Snapshot,
  { commit, visited = [] }: FollowAction,
  olds: readonly (StoredRevision | undefined)[],
): Promise<StoredRevision[]> {
  const tip = await readRevision(db, commit);
  const commits = new Map<string, StoredRevision>();
  for (const old of olds) {
    const since = old ? await revisionsSince(db, old, tip) : [];
    for (const one of since.slice(0, MOST_SEARCHED)) commits.set(one.hash, one);
  }
  for (const hash of visited) commits.set(hash, await readRevision(db, hash));
  return [...commits.values()].sort((left, right) => left.sequence - right.sequence);
}

async function sceneOf(
  { snapshot, disk, recorded, revision }: Position,
  commit: StoredRevision,
  absorptions: Absorptions,
  { seen, old, isSwitch }: { seen: StoredRevision[]; old?: StoredRevision; isSwitch: boolean },
): Promise<Scene> {
  const { db, trees } = snapshot;
  const start = seen[0] && (await parentOf(db, seen[0]));
  const hasMoved = start?.hash !== commit.hash;
  const isUntouched = async (path: string): Promise<boolean> => {
    const committed = await trees.entry(commit.tree, path);
    const is = async (tree: string): Promise<boolean> => sameEntry(await trees.entry(tree, path), committed);
    const wentBack = (await is(disk.tree)) && !(await is(recorded.tree));
    const cancelsOut = hasMoved && !isSwitch && (await is(revision.tree));
    return (await is(start?.tree ?? EMPTY_TREE)) && !wentBack && !cancelsOut;
  };
  const earliest = seen.length > 0 && !start && old && (await descendsFrom(db, commit, old)) ? old : commit;
  return { snapshot, commit, earliest, hasMoved, disk: disk.tree, isUntouched, absorptions };
}

/** The branch that git is on, the one that the checkout has left for it, and the pending revisions that it has had. */
async function linesOf(
  { snapshot, branch, revision }: Position,
  agent: string,
  action: FollowAction,
): Promise<{ target: Line; left?: Line; seen: StoredRevision[] }> {
  const tracked = await allTracked(snapshot.db);
  const to = tracked.find(({ ref }) => ref === action.ref);
  const from = action.workspace === undefined ? undefined : tracked.find((one) => one.branch === branch);
  const target = to ? await lineOf(snapshot, to, action.commit) : await newLine(snapshot, agent, action);
  const left = from && from !== to ? await lineOf(snapshot, from) : undefined;
  const pending = from ? (left ?? target).pending : [];
  return { target, left, seen: pending.splice(0, pending.findIndex(({ hash }) => hash === revision.hash) + 1) };
}

/** The commits that the branch had and `commit` lacks: those that it has dropped, and those that it may still have. */
async function commitsLost(
  { db }: Snapshot,
  { isGone, isForward }: FollowAction,
  old: StoredRevision | undefined,
  commit: StoredRevision,
): Promise<{ dropped: StoredRevision[]; unlinked: StoredRevision[] }> {
  if (!old || isGone) return { dropped: [], unlinked: [] };
  const { onlyOurs, bases } = await divergence(db, old, commit);
  // After a long pull the commits between the two are not stored.
  return bases.length === 0 && isForward ? { dropped: [], unlinked: onlyOurs } : { dropped: onlyOurs, unlinked: [] };
}

export async function followStep(position: Position, request: WriteRequest, action: FollowAction): Promise<Step> {
  const { snapshot } = position;
  const { db } = snapshot;
  const commit = await readRevision(db, action.commit);
  const { target, left, seen } = await linesOf(position, request.agent, action);
  const { dropped, unlinked } = await commitsLost(snapshot, action, target.commit, commit);
  const reopened = (await absorbedBy(snapshot, dropped)).map((work): Candidate => ({ ...work, origin: "reopened" }));
  const had = [...reopened, ...(await candidatesOf(snapshot, "seen", seen))];
  const unseen = await unseenOn(snapshot, target, action);

  const absorptions = new Absorptions(snapshot, await newCommits(snapshot, action, [target.commit, left?.commit]));
  const scene = await sceneOf(position, commit, absorptions, {
    seen,
    old: (left ?? target).commit,
    isSwitch: left !== undefined,
  });
  const replay = new Replay(snapshot, target.row.name, commit);
  const sorting = new Sorting(action.workspace === undefined ? { ...scene, disk: commit.tree } : scene, replay);
  await sorting.examine([...had, ...unseen]);
  for (const candidate of had) await sorting.sort(candidate);
  if (action.workspace !== undefined) await sorting.unshelve(await shelvedWorks(snapshot));
  const followed = { branch: target.row.name, revision: replay.head.hash, commit: commit.hash, head: action.head };
  for (const candidate of unseen) await sorting.sort(candidate);
  // A commit of the branch that was left may have come along, amended or squashed.
  const behind = left?.commit ? await revisionsSince(db, commit, left.commit) : [];
  await absorptions.search(await absorbedBy(snapshot, [...behind, ...unlinked]), true);

  const outcomes = [{ line: target, replay, sorting, old: [...dropped, ...(left ? [] : seen), ...target.pending] }];
  if (left?.commit && seen.length > 0)
    outcomes.push({ ...(await without(scene, left, left.commit, seen)), old: [...seen, ...left.pending] });
  const following = followingOf(action, target.row.name, absorptions);
  const description = `Follow git's ${action.ref} to ${brief(commit.gitHash ?? commit.hash)}`;
  const step: Step = { ...emptyStep(target.row.name, commit, description), following };
  step.heads = new Map([[snapshot.trunk, (await headOf(db, snapshot.trunk)).hash]]);
  for (const outcome of outcomes) addOutcome(step, following, outcome, (left ?? target).row.name);
  await moveIndex(snapshot, following, outcomes, action.seatsIndex ? replay.head.tree : undefined);
  Object.assign(step.receipt, { followed, warnings: shelvingWarnings(following, [...had, ...unseen]) });
  return step;
}

function followingOf(
  { ref, commit, workspace, isGone }: FollowAction,
  branch: string,
  { rows }: Absorptions,
): Following {
  const tracking = {
    branches: [{ branch, ref, mirror: commit }],
    absorptions: rows,
    shelves: [],
    superseded: [],
    workspace: workspace === undefined ? undefined : { name: workspace, branch },
    gone: isGone ? branch : undefined,
  };
  return { replays: [], branches: [], tracking };
}

interface Outcome {
  line: Line;
  replay: Replay;
  sorting: Sorting;
  /** The revisions that the branch had, and may have no more. */
  old: StoredRevision[];
}

/** A checkout takes its own revisions along. What others landed on or pushed to the branch that it has left stays. */
async function without(
  scene: Scene,
  line: Line,
  commit: StoredRevision,
  seen: StoredRevision[],
): Promise<Omit<Outcome, "old">> {
  const replay = new Replay(scene.snapshot, line.row.name, commit);
  const absorptions = new Absorptions(scene.snapshot, []);
  const sorting = new Sorting({ ...scene, commit, absorptions, hasMoved: false }, replay);
  const ofOthers = seen.filter(({ operation, gitHash }) => operation === "land" || gitHash);
  const unseen = await candidatesOf(scene.snapshot, "unseen", [...ofOthers, ...line.pending]);
  await sorting.examine(unseen);
  for (const candidate of unseen) await sorting.sort(candidate);
  return { line, replay, sorting };
}

function addOutcome(step: Step, following: Following, { line, replay, sorting, old }: Outcome, home: string): void {
  const { row, head } = line;
  const { shelves, superseded } = following.tracking;
  if (head) step.heads.set(row.name, head.hash);
  following.replays.push(...replay.steps);
  following.branches.push({ ...row, revision: replay.head.hash });
  for (const [revision, paths] of sorting.shelved) shelves.push({ revision, paths, branch: home });
  for (const { hash } of old) if (!replay.hashes.has(hash)) superseded.push({ revision: hash, branch: row.name });
}

/** The index keeps up with the trunk, unless the main checkout is far from it: most queries come from there. */
async function moveIndex(
  snapshot: Snapshot,
  following: Following,
  outcomes: readonly Outcome[],
  checkedOut: string | undefined,
): Promise<void> {
  const { indexTree, trunk, trees } = snapshot;
  const ofTrunk = outcomes.find(({ line }) => line.row.name === trunk);
  const isFar = checkedOut !== undefined && (await trees.diff(indexTree, checkedOut)).length > MOST_FILES_FROM_INDEX;
  const keepsUp = ofTrunk?.line.head?.tree === indexTree || ofTrunk?.replay.head.tree === checkedOut;
  const tree = isFar ? checkedOut : keepsUp ? ofTrunk?.replay.head.tree : undefined;
  if (tree !== undefined && tree !== indexTree) following.index = await indexUpdate(snapshot, tree);
}

function shelvingWarnings({ tracking }: Following, candidates: readonly Candidate[]): Step["receipt"]["warnings"] {
  const shelved = new Set(tracking.shelves.filter(({ paths }) => paths.length > 0).map(({ revision }) => revision));
  const count = candidates.filter(({ revision }) => shelved.has(revision.hash)).length;
  const message = `Shelved ${plural(count, "revision")} that git took off the disk. See cosm git shelf`;
  return count > 0 ? [{ code: "shelved", message }] : [];
}
