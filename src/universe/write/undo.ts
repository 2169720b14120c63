// An undo is a new revision: the inverse of an old one, merged with all that came after it.
import { CosmError } from "../../model/errors.ts";
import { brief, plural } from "../../model/text.ts";
import { revisionsSince } from "../../store/ancestry.ts";
import { readRevision, type StoredRevision } from "../../store/revisions.ts";
import type { Db } from "../../store/schema.ts";
import { supersededAmong } from "../checkouts/fork-point.ts";
import { type RecordedRename, renamesIn } from "../history/changes.ts";
import { story } from "../history/walk.ts";
import { Code, type Position } from "../position.ts";
import { findRevision, headOf } from "../refs.ts";
import type { Action, WriteRequest } from "../requests.ts";
import { combineOrRefuse } from "./combine.ts";
import { proposalStep } from "./proposal.ts";
import type { Step } from "./step.ts";

type Undo = Extract<Action, { type: "undo" }>;

export async function undoStep(position: Position, request: WriteRequest, action: Undo): Promise<Step> {
  const { db } = position.snapshot;
  const head = await headOf(db, position.branch);
  if (action.revision !== undefined)
    return inverseStep(position, request, [
      await asCarried(db, head, await findRevision(db, action.revision, position.branch)),
    ]);
  const isChosen = ({ agent, lineage, parents }: StoredRevision): boolean =>
    parents.length === 1 && (action.by ?? agent) === agent && (action.run ?? lineage.run_id) === lineage.run_id;
  const chosen =
    action.by !== undefined || action.run !== undefined
      ? await allStanding(db, head, isChosen)
      : await newestStanding(position, head, request.agent);
  if (chosen.length > 0) return inverseStep(position, request, chosen);
  const whose = [action.by && `by ${action.by}`, action.run && `of run ${action.run}`].filter(Boolean).join(" ");
  throw new CosmError(
    "not_found",
    `${position.branch} has no revision ${whose ? `${whose} ` : ""}left to undo`,
    "See what there is: cosm log",
  );
}

/** Following git makes a pending revision again on the new commit, under another hash. */
async function asCarried(db: Db, head: StoredRevision, named: StoredRevision): Promise<StoredRevision> {
  if (named.gitHash || (await supersededAmong(db, [named.hash])).size === 0) return named;
  for await (const { revision } of story(db, head))
    if (revision.time === named.time && revision.agent === named.agent && revision.intent === named.intent)
      return revision;
  return named;
}

/** The revisions that are neither undone nor undo others, newest first. */
async function* standing(db: Db, head: StoredRevision): AsyncGenerator<StoredRevision> {
  const undone = new Set<string>();
  for await (const { revision, absorbed } of story(db, head)) {
    // A git commit of revisions is undone by way of them.
    if (absorbed.length > 0) continue;
    // A landing is undone once the work that it brought is.
    if (undone.has(revision.hash) || (revision.operation === "land" && undone.has(revision.parents[1] ?? ""))) continue;
    for (const hash of revision.undoes) undone.add(hash);
    if (revision.undoes.length === 0 && revision.parents.length > 0 && revision.operation !== "sync") yield revision;
  }
}

async function allStanding(
  db: Db,
  head: StoredRevision,
  isChosen: (revision: StoredRevision) => boolean,
): Promise<StoredRevision[]> {
  const chosen: StoredRevision[] = [];
  for await (const revision of standing(db, head)) if (isChosen(revision)) chosen.push(revision);
  return chosen;
}

/** The agent's own newest revision or, for one that has never changed anything, anyone's. */
async function newestStanding(
  { snapshot: { db } }: Position,
  head: StoredRevision,
  agent: string,
): Promise<StoredRevision[]> {
  let isAuthor = false;
  for await (const { revision } of story(db, head)) {
    isAuthor = revision.agent === agent && revision.parents.length > 0 && revision.undoes.length === 0;
    if (isAuthor) break;
  }
  for await (const revision of standing(db, head)) if (!isAuthor || revision.agent === agent) return [revision];
  return [];
}

/** Inverts `revisions`, newest first, in one new revision on the position's branch. */
export async function inverseStep(
  position: Position,
  request: WriteRequest,
  revisions: readonly StoredRevision[],
): Promise<Step> {
  const { snapshot, branch } = position;
  const { db } = snapshot;
  const head = await headOf(db, branch);
  const undoes: string[] = [];
  const renames: RecordedRename[] = [];
  let { tree } = head;
  for (const revision of revisions) {
    const parent = await parentToReturnTo(db, revision, head, branch);
    const brought = await revisionsSince(db, parent, revision);
    const inverses = (await renamesIn(db, brought)).map(({ from, to, refactored }) => ({
      from: to,
      to: from,
      refactored,
    }));
    const later = (await revisionsSince(db, revision, head)).filter(({ hash }) => !undoes.includes(hash));
    const author = { agent: request.agent, intent: `Undo ${brief(revision.hash)}` };
    const sides = {
      base: revision.tree,
      ours: { tree, label: branch, revisions: later },
      theirs: { tree: parent.tree, label: "the undo", revisions: [], author, renames: inverses },
    };
    const hint = "Nothing was changed. Undo the later revision first, or make the change by hand.";
    tree = await combineOrRefuse(snapshot, sides, hint, request.options?.force);
    undoes.push(...brought.map(({ hash }) => hash));
    for (const inverse of inverses) {
      const earlier = renames.find(({ to }) => to.path === inverse.from.path && to.name === inverse.from.name);
      if (earlier) earlier.to = inverse.to;
      else renames.push(inverse);
    }
  }
  const [only] = revisions;
  const intent =
    only && revisions.length === 1
      ? `Undo ${brief(only.hash)}: ${only.intent}`
      : `Undo ${plural(revisions.length, "revision")}`;
  const base = { code: Code.of(snapshot, head), revision: head };
  return proposalStep(position, request, { base, tree, intent, renames, undoes, isOld: true });
}

async function isAbsorbedIn(db: Db, head: StoredRevision, { hash }: StoredRevision): Promise<boolean> {
  for await (const { revision } of story(db, head)) if (revision.hash === hash) return true;
  return false;
}

async function parentToReturnTo(
  db: Db,
  revision: StoredRevision,
  head: StoredRevision,
  branch: string,
): Promise<StoredRevision> {
  const name = brief(revision.hash);
  const [parent] = revision.parents;
  if (!parent && revision.gitHash)
    throw new CosmError(
      "invalid",
      `The universe has nothing from before ${name}`,
      "If git has, bring it in: cosm git import .",
    );
  if (!parent)
    throw new CosmError(
      "invalid",
      `${name} is the first revision, and undoing it would delete every file`,
      "Choose a later one from cosm log.",
    );
  if (revision.operation === "sync") {
    const hint = "To take a sync back, find it in cosm op log and run: cosm op undo ID";
    throw new CosmError("invalid", `${name} is a sync, and landing its inverse would revert others' work`, hint);
  }
  if ((await revisionsSince(db, head, revision)).length > 0 && !(await isAbsorbedIn(db, head, revision))) {
    throw new CosmError(
      "not_found",
      `${name} is not on ${branch}`,
      "Undo it in a workspace of the branch that has it.",
    );
  }
  return readRevision(db, parent);
}
