// A universe as one caller may use it. Operations, the clients' protocol and MCP all pass through this, so that the
// rules that depend on what a request says are written once.
import { CosmError } from "../model/errors.ts";
import { readOperation } from "../universe/operation-log.ts";
import type { Universe } from "../universe/universe.ts";
import { HOUR_MS } from "./limits.ts";
import type { UniverseCall } from "./route.ts";
import { until } from "./waits.ts";

type Method = (input?: { agent?: unknown }) => unknown;

function requireOwn({ caller, require }: UniverseCall, owner: string | undefined): void {
  if (owner !== undefined && !caller.mayActAs(owner)) require("admin");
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

const RULES: { [Name in keyof Universe]?: (call: UniverseCall) => Universe[Name] } = {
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

  deleteBranch: (call) => async (input) => {
    requireOwn(call, (await call.universe.branches()).find(({ branch }) => branch === input.name)?.agent_id);
    return call.universe.deleteBranch(input);
  },
  removeWorkspace: (call) => async (input) => {
    requireOwn(call, (await call.universe.workspaces()).find(({ workspace }) => workspace === input.name)?.agent_id);
    // The branch of its name goes with it, and a workspace can be made on another's branch.
    requireOwn(call, (await call.universe.branches()).find(({ branch }) => branch === input.name)?.agent_id);
    return call.universe.removeWorkspace(input);
  },
  noteWorkspace: (call) => async (input) => {
    if (input.agent_id !== "") call.caller.agent(input.agent_id);
    return call.universe.noteWorkspace(input);
  },
  write: (call) => async (request) => {
    const { action } = request;
    if (action.type !== "undo_operation") return call.universe.write(request);
    const { id, agent_id, effects } = await call.store.read((db) => readOperation(db, request.agent, action.id));
    requireOwn(call, agent_id);
    if (effects.settings) call.require("admin");
    // The id is pinned, so that what is undone is what was checked.
    return call.universe.write({ ...request, action: { ...action, id } });
  },

  events: (call) => async (input) =>
    input.waitMs ? until(call.interrupted(), () => call.universe.events(input)) : call.universe.events(input),
  awaitTurn: (call) => async (input) =>
    until(call.interrupted(), () =>
      call.universe.awaitTurn({ ...input, timeoutMs: Math.min(input.timeoutMs, HOUR_MS) }),
    ),
};

/** `call.universe` is the server's own, unguarded. */
export function guardedUniverse(call: UniverseCall): Universe {
  return new Proxy(call.universe, {
    get(universe, name: keyof Universe): unknown {
      if (!Object.hasOwn(universe, name)) return undefined;
      const method = (RULES[name]?.(call) ?? universe[name]) as Method;
      return async (input?: { agent?: unknown }) => {
        if (typeof input?.agent !== "string") return method(input);
        return method({ ...input, agent: call.caller.agent(input.agent) });
      };
    },
  });
}
