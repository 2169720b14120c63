// Putting a local universe on a server, and attaching its workspaces.
import { randomUUID } from "node:crypto";
import { CosmError } from "../../model/errors.ts";
import type { Warning } from "../../model/shapes.ts";
import { plural, shellWord } from "../../model/text.ts";
import { type Address, addressOf } from "../../remote/address.ts";
import { openRemoteUniverse } from "../../remote/client.ts";
import type { Connection } from "../../remote/connection.ts";
import type { Standing } from "../../remote/protocol.ts";
import { connected, findStanding, standingAt } from "../../remote/standing.ts";
import { hasSeenAll, lackedRevisions, uploadRevisions, uploadWhole } from "../../remote/upload.ts";
import { listWorkspaces } from "../../universe/administration.ts";
import { allTracked } from "../../universe/checkouts/tracked.ts";
import type { Advance } from "../../universe/mirror/index.ts";
import { openProposals } from "../../universe/proposals/rows.ts";
import { allBranches, type BranchRow, readBranch } from "../../universe/refs.ts";
import type { WriteOptions } from "../../universe/requests.ts";
import type { Snapshot } from "../../universe/snapshot.ts";
import { type Departing, depart, type Page } from "../../universe/transfer/departure.ts";
import type { Universe } from "../../universe/universe.ts";
import { type Attachment, readAttachment, writeAttachment } from "../home.ts";
import type { Progress } from "../init.ts";
import type { Workspace } from "../workspace.ts";
import { startAgainHint } from "./detach.ts";
import { folderName, machineName, machineSettings, pathThere } from "./naming.ts";

export interface PushOptions {
  url: string;
  agent: string;
  /** Put the workspace's branch there under this name, and stay local. */
  branch?: string;
  options?: WriteOptions;
  onProgress?: Progress;
}

export interface Pushed {
  outcome: "created" | "updated" | "attached" | "branched";
  /** How many the server lacked. Not counted for a universe that is new there. */
  revisions: number;
  warnings: Warning[];
}

interface Push extends PushOptions {
  address: Address;
  connection: Connection;
  remote: Universe;
}

export async function push(workspace: Workspace, options: PushOptions): Promise<Pushed> {
  const address = addressOf(options.url);
  const home = workspace.universeFile;
  const from = await workspace.locked(async ({ facts }) => facts.branch).catch(() => undefined);
  return connected(address.server, {}, async (connection) => {
    const remote = await openRemoteUniverse(address.url);
    const job = { ...options, address, connection, remote };
    try {
      const attached = readAttachment(home);
      if (attached) return await readdress(job, home, attached);
      await workspace.current(async () => {});
      return await depart(home, (departing) => move(job, home, departing, from));
    } finally {
      await remote.close();
    }
  });
}

/** For a universe that is on a server already. Its server may have a new address, or it a new name. */
async function readdress({ connection, address, branch }: Push, home: string, attached: Attachment): Promise<Pushed> {
  const isSame = (await findStanding(connection, address))?.origin === attached.origin;
  if (!isSame || branch !== undefined) {
    const hint =
      attached.url === address.url && !isSame
        ? `It is gone from there, or is another now. ${startAgainHint(home)}`
        : "Every change goes there as it is made. To move it, take it out with cosm detach, and push again.";
    throw new CosmError("exists", `This workspace belongs to the universe that was pushed to ${attached.url}`, hint);
  }
  writeAttachment(home, { ...attached, url: address.url });
  return { outcome: "attached", revisions: 0, warnings: [] };
}

async function move(job: Push, home: string, departing: Departing, from?: string): Promise<Pushed> {
  const { connection, address, branch } = job;
  const { snapshot } = departing;
  // Another push may have had the lock first.
  const attached = readAttachment(home);
  if (attached) return readdress(job, home, attached);
  const machine = machineName();
  const attach = ({ origin }: Standing, renamed?: Attachment["renamed"]): Promise<void> =>
    departing.seal(address.url, () =>
      writeAttachment(home, {
        url: address.url,
        origin,
        machine,
        settings: machineSettings(snapshot.settings),
        renamed,
      }),
    );
  let standing = await findStanding(connection, address);
  if (!standing && branch === undefined) {
    try {
      await attach(await uploadWhole(connection, address, departing, preparer(machine, job.onProgress)));
      return { outcome: "created", revisions: 0, warnings: [] };
    } catch (error) {
      // The server may have been checking an earlier push that was killed, and have finished that first.
      if (!(error instanceof CosmError) || error.code !== "exists") throw error;
      standing = await standingAt(connection, address);
    }
  }
  if (!standing || branch !== undefined) {
    const own = await readBranch(snapshot.db, from ?? snapshot.trunk);
    return { ...(await sendBranches(job, snapshot, [{ ...own, name: branch ?? "" }])), outcome: "branched" };
  }
  const isCovered = await hasSeenAll(connection, address, snapshot);
  if ((await allTracked(snapshot.db)).length > 0 && !(isCovered && standing.isOwner)) throw followsGitError(address);
  const sent = isCovered
    ? { revisions: 0, warnings: [] }
    : await sendBranches(job, snapshot, await allBranches(snapshot.db));
  const warnings = [...sent.warnings, ...(await proposalsLeft(job, snapshot))];
  await attach(standing, standing.mayWrite ? await enrol(job, snapshot, machine) : undefined);
  return { outcome: sent.revisions > 0 ? "updated" : "attached", revisions: sent.revisions, warnings };
}

function preparer(machine: string, onProgress?: Progress): (page: Page) => Page {
  let pages = 0;
  return (page) => {
    onProgress?.("Sending", ++pages, pages + 1);
    if (page.table !== "workspaces") return page;
    const at = page.columns.indexOf("path");
    return { ...page, rows: page.rows.map((row) => row.with(at, pathThere(machine, String(row[at])))) };
  };
}

function followsGitError({ url }: Address): CosmError {
  const message = `${url} exists, and its trunk does not follow this git repository as it now is`;
  const hint = `Commit what is pending with cosm git commit, then join it as a guest: cosm clone ${url} .`;
  return new CosmError("exists", message, hint);
}

/** Every branch is tried before any is moved. One that is behind the server's stays so, and its workspaces catch up. */
async function sendBranches(job: Push, snapshot: Snapshot, branches: BranchRow[]): Promise<Omit<Pushed, "outcome">> {
  const { connection, address, remote, agent, options } = job;
  const { lacked, isRelated } = await lackedRevisions(
    connection,
    address,
    snapshot,
    branches.map((one) => one.revision),
  );
  if (!isRelated) {
    const hint = "Push to a name that is free. To work on that one, clone it into a new folder, and copy files over.";
    throw new CosmError("exists", `${address.url} exists, and shares no history with this universe`, hint);
  }
  await uploadRevisions(job, snapshot, lacked);
  const [{ trunk }, there] = [await remote.info(), new Set((await remote.branches()).map((one) => one.branch))];
  if (trunk !== snapshot.trunk && job.branch === undefined) throw divergedError(address, snapshot.trunk);
  const inUse = new Set((await listWorkspaces(snapshot.db)).map((one) => one.branch));
  // Any other was landed or deleted there.
  const wanted = branches.filter(
    ({ name, revision }) =>
      there.has(name) || inUse.has(name) || job.branch || lacked.some(({ hash }) => hash === revision),
  );
  const advance = ({ name: branch, revision }: BranchRow, dryRun: boolean): Promise<Advance> =>
    remote.advanceBranch({
      ...{ agent, requestId: randomUUID(), operation: "push", mode: "proposal" },
      ...{ branch, revision, options: { ...options, dryRun } },
    });
  const warnings: Warning[] = [];
  for (const dryRun of [true, false]) {
    for (const row of wanted) {
      const advanced = await advance(row, dryRun);
      if (advanced.outcome === "diverged") throw divergedError(address, row.name);
      if (!dryRun) warnings.push(...advanced.warnings);
    }
  }
  return { revisions: lacked.length, warnings };
}

function divergedError({ url }: Address, branch: string): CosmError {
  const hint = `Put this side on a new branch there: cosm push ${url} --branch NAME. Then clone it, and cosm land NAME.`;
  return new CosmError("conflict", `${shellWord(branch)} has gone on both here and at ${url}`, hint, { branch });
}

async function proposalsLeft({ remote }: Push, { db }: Snapshot): Promise<Warning[]> {
  const there = await remote.proposals({ states: ["open", "landed", "closed"], limit: 100_000 });
  const left = (await openProposals(db)).filter(
    (own) => !there.some(({ created_at }) => created_at === own.created_at),
  );
  const message = `${plural(left.length, "open proposal")} stayed behind. Propose again: ${left.map(({ branch }) => branch).join(", ")}`;
  return left.length > 0 ? [{ code: "proposals_left", message }] : [];
}

/** Lists this machine's workspaces there, and gives the new names of those whose own are taken. */
async function enrol({ remote, agent }: Push, { db }: Snapshot, machine: string): Promise<Attachment["renamed"]> {
  const taken = new Map((await remote.workspaces()).map(({ workspace, path }) => [workspace, path]));
  const renamed: Record<string, string> = {};
  for (const record of await listWorkspaces(db)) {
    const path = pathThere(machine, record.path);
    if ((taken.get(record.workspace) ?? path) !== path) renamed[record.path] = folderName(record.path);
    await remote.noteWorkspace({
      ...record,
      workspace: renamed[record.path] ?? record.workspace,
      path,
      agent_id: agent,
    });
  }
  return renamed;
}
