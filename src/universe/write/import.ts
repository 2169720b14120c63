// Moving a branch to a revision that is stored already, as an import and a push do.
import { CosmError } from "../../model/errors.ts";
import { guardsTrunk } from "../../model/settings.ts";
import { brief } from "../../model/text.ts";
import { divergence, revisionsSince } from "../../store/ancestry.ts";
import { queueEvent } from "../../store/events.ts";
import { readRevision, type StoredRevision } from "../../store/revisions.ts";
import { forLists, insertRows, writeMeta } from "../../store/rows.ts";
import type { Db } from "../../store/schema.ts";
import type { Store } from "../../store/store.ts";
import { EMPTY_TREE } from "../../store/trees.ts";
import { applyEffects } from "../administration.ts";
import { census } from "../create.ts";
import { compare } from "../difference.ts";
import { renamesIn } from "../history/changes.ts";
import type { Target } from "../identity.ts";
import { applyIndexUpdate, buildIndex, type IndexUpdate, indexUpdate } from "../indexing.ts";
import { activeLeases, putLease } from "../leases/table.ts";
import type { Advance, AdvanceRequest } from "../mirror/index.ts";
import { findRequest, logOperation } from "../operation-log.ts";
import { Code } from "../position.ts";
import { findBranch, headOf } from "../refs.ts";
import type { WriteRequest } from "../requests.ts";
import { Draft, Snapshot } from "../snapshot.ts";
import type { Acting, Census } from "../universe.ts";
import { claimsOf, relocations } from "./claims.ts";
import { emptyStep, type Step } from "./step.ts";
import { applyStep, checkLeases } from "./transaction.ts";

export async function createFromRevision(
  snapshot: Snapshot,
  { name, trunk, revision, ...acting }: Acting & { name: string; trunk: string; revision: string },
  onProgress?: (done: number, total: number) => void,
): Promise<Census> {
  const { db } = snapshot;
  if (snapshot.trunk !== "")
    throw new CosmError("exists", `The universe ${snapshot.name} has been recorded already`, "See it: cosm status");
  const { tree, intent } = await readRevision(db, revision);
  const after = { name: trunk, revision, parent: null, agent_id: acting.agent, unsettled: "[]" };
  const { moves } = await applyEffects(snapshot, { moves: [], branches: [{ after }] });
  await writeMeta(db, "name", name);
  await writeMeta(db, "trunk", trunk);
  await buildIndex(snapshot, tree, onProgress);
  await queueEvent(db, "revision.recorded", acting.agent, {
    universe: name,
    branch: trunk,
    revision,
    intent,
    changes: [],
  });
  await logOperation(db, { ...acting, operation: "init", description: `Record ${name} from git` }, { moves });
  return census(await Snapshot.open(db));
}

interface Plan {
  outcome: Advance["outcome"];
  /** Where the branch was when this was worked out. */
  head?: string;
  move?: { step: Step; gained: string[]; relocated: Target[]; index?: IndexUpdate };
}

async function prepare(snapshot: Snapshot, request: AdvanceRequest, now: number): Promise<Plan> {
  const { db, trunk } = snapshot;
  const { branch, mode } = request;
  const target = await readRevision(db, request.revision);
  const row = await findBranch(db, branch);
  if (!row && mode === "record") return { outcome: "created" };
  const from = row ? await readRevision(db, row.revision) : await forkOf(snapshot, target);
  const { onlyOurs, onlyTheirs } = await divergence(db, from, target);
  if (row && onlyTheirs.length === 0) return { outcome: "contained", head: from.hash };
  // What `init` records of an empty folder is no one's work, and git's history takes its place.
  const isBlank = from.operation === "init" && from.tree === EMPTY_TREE;
  if (row && onlyOurs.length > 0 && !isBlank) return { outcome: "diverged", head: from.hash };

  const isTrunk = branch === trunk;
  const step = { ...emptyStep(branch, from, `Move ${branch} to ${brief(target.hash)} from git`), moveTo: target.hash };
  const move = { step, gained: onlyTheirs.map(({ hash }) => hash), relocated: [] as Target[] };
  // A record is compared only for the sake of leases, and may span years.
  if (mode === "proposal" || (isTrunk && (await activeLeases(db, now)).length > 0)) {
    const renames = await renamesIn(db, onlyTheirs);
    const difference = await compare(Code.of(snapshot, from), target.tree, { renames });
    if (mode === "proposal")
      step.receipt.warnings = await (await import("./push.ts")).checkPush(difference, from, onlyTheirs, request);
    step.claims = await claimsOf(difference);
    step.leasesWarn = mode === "record" || !isTrunk;
    move.relocated = isTrunk ? await relocations(difference) : [];
  }
  const index = isTrunk && !request.options?.dryRun ? await indexUpdate(snapshot, target.tree) : undefined;
  return { outcome: row ? "moved" : "created", head: row?.revision, move: { ...move, index } };
}

async function forkOf({ db, trunk }: Snapshot, target: StoredRevision): Promise<StoredRevision> {
  const head = await headOf(db, trunk);
  return (await divergence(db, head, target)).bases[0] ?? head;
}

/** As in `write`, the slow part comes before the lock, and again under it only if the branch has moved. */
export async function advanceBranch(store: Store, request: AdvanceRequest): Promise<Advance> {
  const draft = new Draft();
  const prepareIn = async (db: Db): Promise<Plan> =>
    prepare(await Snapshot.open(db, draft), request, await store.now(db));
  const prepared = await store.read(prepareIn);
  if (prepared.outcome === "contained" || prepared.outcome === "diverged")
    return { outcome: prepared.outcome, warnings: [] };
  if (request.options?.dryRun) return store.read(async (db) => preview(db, request, prepared, await store.now(db)));
  return store.write(async (db) => {
    if (await findRequest(db, request.requestId)) return { outcome: "contained", warnings: [] };
    const plan = (await findBranch(db, request.branch))?.revision === prepared.head ? prepared : await prepareIn(db);
    return apply(await Snapshot.open(db, draft), request, plan, await store.now(db));
  });
}

async function preview(db: Db, { agent }: Acting, { outcome, move }: Plan, now: number): Promise<Advance> {
  const snapshot = await Snapshot.open(db);
  if (move && guardsTrunk(snapshot.settings))
    await (await import("./protection.ts")).assertApproved(snapshot, move.step);
  const ofLeases = move ? checkLeases(snapshot.name, await activeLeases(db, now), agent, move.step) : [];
  return { outcome, warnings: [...(move?.step.receipt.warnings ?? []), ...ofLeases] };
}

async function apply(snapshot: Snapshot, request: AdvanceRequest, plan: Plan, now: number): Promise<Advance> {
  const { db } = snapshot;
  const { agent, branch, revision } = request;
  const { outcome, move } = plan;
  const target = await readRevision(db, revision);
  if (move && request.mode === "proposal" && branch !== snapshot.trunk) {
    const waiting = await revisionsSince(db, await headOf(db, snapshot.trunk), target);
    await insertRows(
      db,
      "unlanded",
      waiting.map(({ sequence }) => ({ sequence, branch })),
      "skip",
    );
  }
  if (outcome === "created") {
    // Git allows more names than `cosm branch` does. Only those that would be read as something else are refused.
    if (/^(HEAD)?$|[\p{Cc}~:]/iu.test(branch))
      throw new CosmError("usage", `${JSON.stringify(branch)} cannot be a branch's name`, "Rename it in git.");
    const after = { name: branch, revision, parent: snapshot.trunk, agent_id: agent, unsettled: "[]" };
    const effects = await applyEffects(snapshot, { moves: [], branches: [{ after }] });
    await logOperation(db, { ...request, description: `Create branch ${branch} from git` }, effects);
    return preview(db, request, plan, now);
  }
  if (!move) return { outcome, warnings: [] };
  const write: WriteRequest = { ...request, action: { type: "sync", from: revision } };
  const { warnings } = await applyStep(snapshot, write, move.step, now);
  if (move.index) {
    await applyIndexUpdate(db, move.index);
    await forLists(move.gained, (some) =>
      db
        .deleteFrom("unlanded")
        .where("sequence", "in", db.selectFrom("revisions").select("sequence").where("hash", "in", some))
        .execute(),
    );
  }
  for (const lease of await activeLeases(db, now)) {
    const place = move.relocated.find(({ id }) => id === lease.id);
    if (place) await putLease(db, { ...lease, ...place });
  }
  const { intent } = target;
  await queueEvent(db, "revision.recorded", agent, { universe: snapshot.name, branch, revision, intent, changes: [] });
  return { outcome, warnings };
}
