import { readRevision } from "../store/revisions.ts";
import { openSqliteStore } from "../store/sqlite.ts";
import type { Store } from "../store/store.ts";
import { stopAnalysisThreads } from "./analysis-pool.ts";
import { listBranches, unlandedBelow } from "./branches.ts";
import { checkoutRequests } from "./checkouts/index.ts";
import { exploringQueries } from "./exploring/index.ts";
import { ensureIndex, isIndexCurrent } from "./indexing.ts";
import { awaitTurn, grant, prepareGrant } from "./leases/acquire.ts";
import { activeLeases, describeLease } from "./leases/table.ts";
import { withoutNeighbours } from "./links/alone.ts";
import { mirrorRequests } from "./mirror/index.ts";
import { moleculeRequests } from "./molecules/index.ts";
import { findReceipt, listOperations } from "./operation-log.ts";
import { overviewQueries } from "./overview/index.ts";
import { proposalRequests } from "./proposals/index.ts";
import * as queries from "./queries.ts";
import { findRevision } from "./refs.ts";
import type { Receipt, WriteRequest } from "./requests.ts";
import { retrievalRequests } from "./retrieval/index.ts";
import { Transactions } from "./transactions.ts";
import type { Universe } from "./universe.ts";
import { verificationRequests } from "./verification/index.ts";

async function writeAndRestack(store: Store, request: WriteRequest): Promise<Receipt> {
  const receipt = await (await import("./write/write.ts")).write(store, request);
  const branch = (request.action.type === "land" && request.action.branch) || request.at?.branch;
  if (!receipt.changed || request.options?.dryRun || branch === undefined) return receipt;
  const { followUpwards } = await import("./stacks.ts");
  return { ...receipt, warnings: [...receipt.warnings, ...(await followUpwards(store, request, branch))] };
}

/** The universe in this process. The code of rarer requests loads when they are first made. */
export async function universeOver(store: Store): Promise<Universe> {
  const run = new Transactions(store);
  if (!(await run.read(async (snapshot) => isIndexCurrent(snapshot)))) await run.write(ensureIndex);
  const info: Universe["info"] = () => run.read(async ({ name, trunk, settings }) => ({ name, trunk, settings }));
  const holding = (): Promise<typeof import("./leases/holding.ts")> => import("./leases/holding.ts");
  const lineage = (): Promise<typeof import("./history/lineage.ts")> => import("./history/lineage.ts");
  const closing = new AbortController();
  return {
    info,
    revisionOf: ({ revision, branch }) =>
      run.read(async ({ db, trunk }) => (await findRevision(db, revision, branch ?? trunk)).hash),
    listFiles: ({ revision }) =>
      run.read(async ({ db, trees, contents }) => {
        const files = await trees.list((await readRevision(db, revision)).tree);
        const sizes = await contents.sizes(files.map(({ hash }) => hash));
        return files.map((file) => ({ ...file, size: sizes.get(file.hash) ?? 0 }));
      }),
    changedFiles: ({ from, to }) =>
      run.read(async ({ db, trees }) =>
        trees.diff((await readRevision(db, from)).tree, (await readRevision(db, to)).tree),
      ),
    readContents: ({ hashes }) =>
      run.read(async ({ contents }) => {
        const read = await contents.readAll(hashes);
        return hashes.flatMap((hash) => read.get(hash) ?? []);
      }),
    storeContents: async ({ files }) =>
      (await import("./create.ts")).storeAhead(store, files, (await info()).settings["limits.parse_bytes"]),
    create: (input, onProgress) =>
      run.write(async (snapshot) => (await import("./create.ts")).create(snapshot, input, onProgress)),
    census: () => run.read(async (snapshot) => (await import("./create.ts")).census(snapshot)),

    outline: (input) => run.query(input, (position) => queries.outline(position, input.path)),
    show: (input) =>
      run.reading(input, async (position) => ({
        ...(await queries.show(position, input.symbol)),
        ...(input.isPast && { sightings: [] }),
      })),
    context: (input) => run.reading(input, (position) => queries.context(position, input.symbol, input.budget)),
    search: (input) => run.query(input, async ({ disk }) => (await import("./search/search.ts")).search(disk, input)),
    symbolNames: (input) =>
      run.query(input, async ({ disk }) =>
        (await import("./symbol-names.ts")).symbolNames(disk, input.prefix, input.limit),
      ),
    map: (input) =>
      run.query(input, async ({ disk }) =>
        (await import("./search/map.ts")).repositoryMap(disk, input.paths, input.budget),
      ),
    impact: (input) => run.query(input, (position, now) => queries.impact(position, input, now)),
    impactOfChanges: (input) =>
      run.query(input, async (position, now) => (await lineage()).impactOfChanges(position, input, now)),
    ...exploringQueries(run),
    ...overviewQueries(run),
    ...withoutNeighbours(async () => (await info()).name),
    ...verificationRequests(run),
    ...retrievalRequests(run),
    ...mirrorRequests(run),
    ...checkoutRequests(run),
    ...proposalRequests(run),
    ...moleculeRequests(store),
    graph: (input) => run.query(input, queries.exportGraph),
    drift: (input) => run.query(input, async (position) => (await import("./drift.ts")).drift(position)),
    status: (input) =>
      run.query(input, async (position, now) => (await import("./status.ts")).status(position, input.agent, now)),
    diff: (input) => run.query(input, async (position) => (await import("./status.ts")).diff(position, input)),

    log: (input) => run.query(input, async (position) => (await import("./history/log.ts")).log(position, input)),
    blame: (input) =>
      run.query(input, async (position) => (await import("./history/blame.ts")).blame(position, input.target)),
    events: async (input) => (await import("./events.ts")).nextEvents(store, input, closing.signal),
    operations: ({ limit }) => store.read((db) => listOperations(db, limit)),
    erasePrompts: async (input) => {
      const erased = await run.change(input, async (position) => (await lineage()).erasePrompts(position, input));
      await store.compact();
      return erased;
    },

    acquireLeases: async (input) => {
      const prepared = await run.query(input, (position, now) => prepareGrant(position, input, now));
      return store.write(async (db) => grant(db, await store.now(db), input, prepared));
    },
    awaitTurn: async ({ ticket, timeoutMs }) => awaitTurn(store, (await info()).name, ticket, timeoutMs),
    renewLeases: (input) =>
      run.change(input, async (position, now) => (await holding()).renewLeases(position, input, now)),
    releaseLeases: (input) =>
      run.change(input, async (position, now) => (await holding()).releaseLeases(position, input, now)),
    breakLeases: (input) =>
      run.change(input, async (position, now) => (await holding()).breakLeases(position, input, now)),
    listLeases: () =>
      run.read(async ({ db, name }) =>
        (await activeLeases(db, await store.now(db))).map((lease) => describeLease(name, lease)),
      ),

    write: (request) => writeAndRestack(store, request),
    receipt: ({ requestId }) => store.read((db) => findReceipt(db, requestId)),

    branches: () => run.read(listBranches),
    unlandedBelow: ({ branch }) => run.read((snapshot) => unlandedBelow(snapshot, branch)),
    createBranch: ({ name, parent, ...acting }) =>
      run.administer(acting, "branch", `Create branch ${name} on ${parent}`, (it, snapshot) =>
        it.newBranch(snapshot, acting.agent, name, parent),
      ),
    deleteBranch: ({ name, force = false, ...acting }) =>
      run.administer(acting, "branch", `Delete branch ${name}`, (it, snapshot) =>
        it.withoutBranch(snapshot, name, force),
      ),
    workspaces: () => store.read(async (db) => (await import("./administration.ts")).listWorkspaces(db)),
    addWorkspace: (input) =>
      run.administer(input, "workspace create", `Create workspace ${input.name}`, (it, snapshot) =>
        it.newWorkspace(snapshot, input.agent, input),
      ),
    noteWorkspace: (record) =>
      store.write(async (db) => (await import("./administration.ts")).putWorkspace(db, record)),
    removeWorkspace: ({ name, force = false, ...acting }) =>
      run.administer(acting, "workspace remove", `Remove workspace ${name}`, (it, snapshot) =>
        it.withoutWorkspace(snapshot, name, force),
      ),
    configure: ({ settings, ...acting }) =>
      run.administer(acting, "config", `Set ${Object.keys(settings).join(", ")}`, (it, snapshot) =>
        it.newSettings(snapshot, settings),
      ),

    fsck: async (input) => (await import("./care/fsck.ts")).fsck(store, input),
    gc: async (input) => {
      const removed = await run.write(async (snapshot) =>
        (await import("./care/gc.ts")).gc(snapshot, input, await store.now(snapshot.db)),
      );
      await store.compact();
      return removed;
    },
    backup: ({ file }) => store.backup(file),
    close: async () => {
      closing.abort();
      await stopAnalysisThreads();
      await store.close();
    },
  };
}

/** Opens the universe in a SQLite file. */
export async function openLocalUniverse(file: string, options: { create?: boolean } = {}): Promise<Universe> {
  const store = await openSqliteStore(file, options);
  return universeOver(store).catch(async (error) => {
    await store.close();
    throw error;
  });
}
