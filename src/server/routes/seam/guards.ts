// What a request needs beyond its method's level and the rules of ../../guarded-universe.ts, for what only cosm's own
// client can ask. A guard refuses, or trims the input in place.
import { assertSafePath } from "../../../model/safe-path.ts";
import { MOST_WAIT_MS, siteIn } from "../../../remote/protocol.ts";
import type { InputOf, Method } from "../../../remote/wire.ts";
import { storedContents } from "../../../store/contents.ts";
import { findTracked } from "../../../universe/checkouts/tracked.ts";
import { findRequest } from "../../../universe/operation-log.ts";
import { findBranch } from "../../../universe/refs.ts";
import type { FollowAction, Query, WriteRequest } from "../../../universe/requests.ts";
import { GIT_AGENT } from "../../../workspace/git/branches.ts";
import { requireOwn, requireOwner } from "../../rights.ts";
import type { UniverseCall } from "../../route.ts";

type Guards = { [Name in Method]?: (input: InputOf<Name>, call: UniverseCall) => Promise<void> | void };

const MOST_ANSWER_BYTES = 16_000_000;
const UNGUESSABLE = /^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$/;

/** A revision may hold a path that no workspace writes, so one is refused only where it would be new. */
export function checkPaths({ at }: Partial<Query>): void {
  for (const { path, base, entry } of at?.files ?? []) if (entry && entry.hash !== base?.hash) assertSafePath(path);
}

async function holderOf({ store }: UniverseCall, ticket: number): Promise<string | undefined> {
  const waiter = await store.read((db) =>
    db.selectFrom("lease_waiters").select("agent_id").where("ticket", "=", ticket).executeTakeFirst(),
  );
  return waiter?.agent_id;
}

/** Agents with different tokens may share a folder, and finish each other's writes. A random id is proof of that. */
export async function guardRequestId({ requestId }: { requestId: string }, call: UniverseCall): Promise<void> {
  if (UNGUESSABLE.test(requestId)) return;
  const operation = await call.store.read((db) => findRequest(db, requestId));
  requireOwn(call, operation?.agent_id, `use the request id ${requestId}`);
}

async function workspaceNamed(call: UniverseCall, name: string): Promise<InputOf<"noteWorkspace"> | undefined> {
  return (await call.universe.workspaces()).find(({ workspace }) => workspace === name);
}

async function guardWorkspace({ name }: { name: string }, call: UniverseCall): Promise<void> {
  const site = siteIn(name);
  if (site) return requireSite(call, site);
  const record = await workspaceNamed(call, name);
  if (record && !call.caller.mayActAs(record.agent_id))
    await requireOwner(call, `change the workspace ${name}, which is ${record.agent_id}'s`);
}

async function requireSite(call: UniverseCall, site: string): Promise<void> {
  const checkouts = (await call.universe.workspaces()).filter(({ workspace }) => siteIn(workspace) === site);
  if (checkouts.some(({ agent_id }) => call.caller.mayActAs(agent_id))) return;
  requireOwn(call, checkouts[0]?.agent_id, `move the branches of the checkout ${site}`);
}

/** Following git moves a branch past every check. A guest's are its own; the others are shared. */
function guardRef(call: UniverseCall, ref: string): Promise<void> {
  const site = siteIn(ref);
  const hint = "Give this checkout branches of its own, from which work lands: in its top folder, cosm clone URL .";
  return site ? requireSite(call, site) : requireOwner(call, `make a shared branch follow git's ${ref}`, hint);
}

async function guardFollow(request: WriteRequest, action: FollowAction, call: UniverseCall): Promise<void> {
  await guardRef(call, action.ref);
  if (siteIn(action.ref)) {
    action.seatsIndex = false;
    // A commit names any author, so this is the only record of whose work a guest's branch holds.
    request.agent = `${call.caller.agent()}/${GIT_AGENT}`;
  }
  if (action.workspace === undefined) return;
  await guardWorkspace({ name: action.workspace }, call);
  const branch = request.at?.branch ?? (await call.universe.info()).trunk;
  const left = await call.store.read((db) => findTracked(db, branch));
  if (left && left.ref !== action.ref) await guardRef(call, left.ref);
}

async function guardWrite(request: WriteRequest, call: UniverseCall): Promise<void> {
  const { action } = request;
  await guardRequestId(request, call);
  if (action.type === "follow") await guardFollow(request, action, call);
}

export const GUARDS: Guards = {
  write: guardWrite,
  receipt: guardRequestId,
  // A revision that is gone is the client's news, and no fault of the server's.
  changedFiles: async ({ from }, { universe }) => void (await universe.revisionOf({ revision: from })),
  readContents: async (input, { store }) => {
    const sizes = await store.read((db) => storedContents(db, input.hashes));
    let bytes = 0;
    const last = input.hashes.findIndex((hash) => {
      bytes += sizes.get(hash) ?? 0;
      return bytes > MOST_ANSWER_BYTES;
    });
    if (last !== -1) input.hashes.length = last + 1;
  },
  events: (input) => {
    input.waitMs = Math.max(0, Math.min(input.waitMs ?? 0, MOST_WAIT_MS));
  },
  acquireLeases: async ({ agent, wait }, call) => {
    // A place that has lapsed, or is another's, is not to be had by naming its number.
    if (wait?.ticket !== undefined && (await holderOf(call, wait.ticket)) !== agent) wait.ticket = undefined;
  },
  noteWorkspace: async (record, call) => {
    const known = await workspaceNamed(call, record.workspace);
    if (known?.path !== record.path) await guardWorkspace({ name: record.workspace }, call);
    // A workspace that nobody named is put down to its folder.
    if (!call.caller.mayActAs(record.agent_id)) record.agent_id = call.caller.agent();
  },
  removeWorkspace: async (input, call) => {
    await guardWorkspace(input, call);
    // The branch of its name goes with it, and a workspace can be made on another's branch.
    const branch = await call.store.read((db) => findBranch(db, input.name));
    if (branch?.parent) requireOwn(call, branch.agent_id, `delete the branch ${input.name}`);
  },
  forgetWorkspace: guardWorkspace,
  trackBranch: async ({ branch, ref }, call) => {
    const before = await call.store.read((db) => findTracked(db, branch));
    await guardRef(call, ref);
    await guardRef(call, before?.ref ?? "");
  },
  advanceBranch: async (input, call) => {
    await guardRequestId(input, call);
    if (input.mode === "record")
      await requireOwner(call, "import history past its checks", "Push it with git instead: git push cosm::URL BRANCH");
  },
  dropShelved: async ({ revisions }, call) => {
    for (const { revision, agent_id } of await call.universe.shelved())
      if (revisions.some((one) => one.revision === revision)) requireOwn(call, agent_id, "drop that revision");
  },
};
