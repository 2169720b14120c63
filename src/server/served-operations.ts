// Which operations a server runs, and for whom. One that is not listed here cannot be reached.
import type { Level } from "../model/access.ts";
import { sha256 } from "../model/hash.ts";
import { type Operation, runOperation } from "../operations/operation.ts";
import { operations } from "../operations/table.ts";
import type { Universe } from "../universe/universe.ts";
import { checked } from "./request.ts";
import type { UniverseCall } from "./route.ts";

type Name = keyof typeof operations;

/**
 * The least level that each needs. Before listing one, make sure that without a workspace it reads no file, runs no
 * program and makes no use of `cwd`. `workspace.list` is left out since it looks for each workspace's folder.
 */
const SERVED: Record<Level, Name[][]> = {
  read: [
    ["outline", "show", "context", "search", "map", "impact", "universe.inspect", "graph.export", "drift", "diff"],
    ["callers", "callees", "path", "affected-tests", "analyze", "plan", "visualize", "scan", "memory.recall"],
    ["log", "blame", "why", "op.log", "cost", "stack", "branch", "lease.list", "link.list", "config"],
    ["proposal.list", "proposal.view", "proposal.diff", "proposal.checks", "queue.list"],
    ["overview.summary", "overview.activity", "overview.level", "overview.surroundings"],
    ["molecule.list", "molecule.view", "fleet.inbox"],
  ],
  write: [
    ["lease.acquire", "lease.renew", "lease.release", "land", "undo", "op.undo", "fsck", "link.add", "link.remove"],
    ["edit", "add", "remove", "import.add", "import.remove", "apply", "rename", "move", "memory.note", "memory.forget"],
    ["proposal.create", "proposal.edit", "proposal.comment", "proposal.approve", "proposal.request-changes"],
    ["proposal.land", "proposal.close", "proposal.reopen", "queue.cancel", "fleet.queue", "fleet.hand"],
  ],
  admin: [["lease.break", "prompt.erase", "fleet.accept", "fleet.decline"]],
};

/** These only read, unless they are given this field. */
const WRITES_WITH: Partial<Record<string, string>> = { branch: "name", config: "value", scan: "force" };

export interface ServedOperation {
  operation: Operation;
  level: Level;
}

export const servedOperations: readonly ServedOperation[] = Object.entries(SERVED).flatMap(([level, names]) =>
  names.flat().map((name) => ({ operation: operations[name] as Operation, level: level as Level })),
);

/**
 * Names each write by the key and by what it asks, in place of a random id. The universe keeps that name in the
 * write's own transaction, so a retry applies once whichever server gets it.
 */
function keyed(universe: Universe, key: string): Universe {
  return new Proxy(universe, {
    get(target, name: keyof Universe): unknown {
      const method = target[name] as ((input?: object) => unknown) | undefined;
      if (!method) return undefined;
      return (input?: object) => {
        if (!input || !("requestId" in input)) return method(input);
        return method({ ...input, requestId: sha256(JSON.stringify([key, name, { ...input, requestId: "" }])) });
      };
    },
  });
}

/** What a request was about, for the logs. Source, prompts and comments stay out of them. */
const SUBJECTS = "symbol symbols path branch name proposal revision holder key id molecule molecules".split(" ");

/** Checks the caller's access and the input, and runs an operation on the trunk. */
export async function runServed(
  call: UniverseCall,
  { operation, level }: ServedOperation,
  request: { input: unknown; agent?: string; idempotencyKey?: string },
): Promise<unknown> {
  call.note({ action: operation.name, agent: request.agent, readOnly: operation.readOnly });
  call.require(level);
  const agent = call.caller.agent(request.agent);
  const input = checked(operation.input, request.input) as Record<string, unknown>;
  const field = WRITES_WITH[operation.name];
  const readOnly = field === undefined ? operation.readOnly : (input[field] ?? false) === false;
  const subjects = SUBJECTS.filter((key) => input[key] !== undefined).map((key) => [key, input[key]]);
  call.note({ agent, readOnly, input: Object.fromEntries(subjects) });
  if (!readOnly) call.require("write");
  const universe = request.idempotencyKey ? keyed(call.universe, request.idempotencyKey) : call.universe;
  return runOperation(operation, request.input, { agent, cwd: "", universe });
}
