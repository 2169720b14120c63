// A universe as one caller may use it. Operations, the clients' protocol and MCP all pass through this, so that the
// rules that depend on what a request says are written once.
import { CosmError } from "../model/errors.ts";
import { leavePlace, PLACE_KEPT_MS } from "../universe/leases/queue.ts";
import { readOperation } from "../universe/operation-log.ts";
import type { Query, RevisionFilter, WriteRequest } from "../universe/requests.ts";
import type { Universe } from "../universe/universe.ts";
import { GIT_AGENT } from "../workspace/git/branches.ts";
import { approvableHead } from "./approvals.ts";
import { isVerifier } from "./caller.ts";
import { MOLECULE_RULES, ownerOf } from "./molecule-rules.ts";
import { requireOwn } from "./rights.ts";
import type { UniverseCall } from "./route.ts";
import { until } from "./waits.ts";

type Method = (input?: Partial<WriteRequest>) => unknown;

/** Anyone may invert one revision, as they could by hand. Taking back all of another's work needs an admin. */
async function requireOwnWork(call: UniverseCall, { agent, at }: Query, { by, run }: RevisionFilter): Promise<void> {
  if (by !== undefined) return requireOwn(call, by, "undo all that work");
  if (run === undefined) return;
  const revisions = await call.universe.log({ agent, at: { branch: at?.branch }, filter: { run } });
  for (const { agent_id } of revisions) requireOwn(call, agent_id, "undo that run");
}

/** Runs `method` for an admin of the universe, or for anyone if `applies` says no. */
function forAdmin<Input, Result>(
  { require }: UniverseCall,
  method: (input: Input) => Result,
  applies: (input: Input) => unknown = () => true,
): (input: Input) => Promise<Awaited<Result>> {
  return async (input): Promise<Awaited<Result>> => {
    if (applies(input)) require("admin");
    return await method(input);
  };
}

function forVerifier<Input, Result>(
  { caller, name }: UniverseCall,
  method: (input: Input) => Promise<Result>,
): (input: Input) => Promise<Result> {
  return async (input) => {
    if (isVerifier(caller, name)) return method(input);
    const hint = `An admin makes one, for a machine that agents cannot reach: topocosm token create ci --verify ${name}`;
    throw new CosmError("forbidden", `Only a verifier's token may give evidence or run the queue of ${name}`, hint);
  };
}

const RULES: { [Name in keyof Universe]?: (call: UniverseCall) => Universe[Name] } = {
  ...MOLECULE_RULES,
  configure: (call) => forAdmin(call, call.universe.configure),
  gc: (call) => forAdmin(call, call.universe.gc),
  breakLeases: (call) => forAdmin(call, call.universe.breakLeases),
  erasePrompts: (call) => forAdmin(call, call.universe.erasePrompts),
  fsck: (call) => forAdmin(call, call.universe.fsck, ({ repair }) => repair),
  scan: (call) => forAdmin(call, call.universe.scan, ({ force }) => force),
  backup: () => async () => {
    throw new CosmError("forbidden", "A server writes no file for a client", "Take the universe out with cosm clone.");
  },
  close: () => async () => {},

  approveGates: (call) => forAdmin(call, call.universe.approveGates),
  recordEvidence: (call) => forVerifier(call, call.universe.recordEvidence),
  reuseEvidence: (call) => forVerifier(call, call.universe.reuseEvidence),
  claimQueue: (call) => forVerifier(call, call.universe.claimQueue),
  queueCandidate: (call) => forVerifier(call, call.universe.queueCandidate),
  settleQueue: (call) => forVerifier(call, call.universe.settleQueue),
  verificationBasis: (call) => async (input) => ({
    ...(await call.universe.verificationBasis(input)),
    isVerifier: isVerifier(call.caller, call.name),
  }),
  landingQueue: (call) => async (input) => ({
    ...(await call.universe.landingQueue(input)),
    isVerifier: isVerifier(call.caller, call.name),
  }),
  cancelLanding: (call) => async (input) => {
    requireOwn(
      call,
      ownerOf((await call.universe.landingQueue({ ticket: input.ticket })).entries[0]),
      "cancel that landing",
    );
    return call.universe.cancelLanding(input);
  },

  addProposalNote: (call) => async (input) =>
    call.universe.addProposalNote(
      input.kind === "approval" ? { ...input, revision: await approvableHead(call, input) } : input,
    ),
  deleteBranch: (call) => async (input) => {
    const found = (await call.universe.branches()).find(({ branch }) => branch === input.name);
    requireOwn(call, ownerOf(found), `delete the branch ${input.name}`);
    return call.universe.deleteBranch(input);
  },
  write: (call) => async (request) => {
    const { action } = request;
    if (action.type === "undo") await requireOwnWork(call, request, action);
    if (action.type !== "undo_operation") return call.universe.write(request);
    const { id, agent_id, effects } = await call.store.read((db) => readOperation(db, request.agent, action.id));
    requireOwn(call, agent_id, `undo operation ${id}`);
    if (effects.settings) call.require("admin");
    // The id is pinned, so that what is undone is what was checked.
    return call.universe.write({ ...request, action: { ...action, id } });
  },

  events: (call) => async (input) =>
    input.waitMs ? until(call.interrupted(), () => call.universe.events(input)) : call.universe.events(input),
  awaitTurn: (call) => async (input) => {
    const signal = call.interrupted();
    try {
      await until(signal, () => call.universe.awaitTurn(input));
    } catch (error) {
      // A long wait would go on keeping a place for a client that has gone. A short one's is left for it to come back to.
      if (signal.aborted && input.timeoutMs > PLACE_KEPT_MS)
        await call.store.write((db) => leavePlace(db, input.ticket));
      throw error;
    }
  },
};

/** `call.universe` is the server's own, unguarded. */
export function guardedUniverse(call: UniverseCall): Universe {
  return new Proxy(call.universe, {
    get(universe, name: keyof Universe): unknown {
      if (!Object.hasOwn(universe, name)) return undefined;
      const method = (RULES[name]?.(call) ?? universe[name]) as Method;
      return async (input?: Partial<WriteRequest>) => {
        // Following git is nobody's doing.
        const isOfGit = input?.action?.type === "follow" && input.agent === GIT_AGENT;
        if (input?.agent === undefined || isOfGit) return method(input);
        return method({ ...input, agent: call.caller.agent(input.agent) });
      };
    },
  });
}
