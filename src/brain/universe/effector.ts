// The table of operations as an Effector.
import { resolve } from "node:path";
import { CosmError } from "../../model/errors.ts";
import { clipped } from "../../model/text.ts";
import { agentName } from "../../operations/agent-name.ts";
import { type Operation, runOperation } from "../../operations/operation.ts";
import { operations } from "../../operations/table.ts";
import type { Fields } from "../../signals/envelope.ts";
import type { SignalContext } from "../../signals/participants/context.ts";
import { type Effector, effector, type Tool } from "../../signals/participants/effector.ts";
import { fieldsIn, textIn } from "../../signals/participants/payloads.ts";
import { Workspace } from "../../workspace/workspace.ts";

type Name = keyof typeof operations;

/** Nothing authenticates a bus, so these leave out what administers, or reads or writes outside the universe. */
const USUAL: readonly Name[] = [
  ...([
    "status",
    "outline",
    "show",
    "context",
    "search",
    "map",
    "impact",
    "callers",
    "callees",
    "affected-tests",
    "plan",
    "drift",
  ] as const),
  ...(["diff", "log", "blame", "why", "lease.acquire", "lease.renew", "lease.release", "lease.list"] as const),
  ...(["edit", "add", "remove", "import.add", "import.remove", "apply", "rename", "move", "undo", "verify"] as const),
];

export interface CosmEffectorOptions {
  /** A folder of the workspace that it acts in. */
  cwd: string;
  /** "cosm" by default. */
  id?: string;
  /** Each caller acts as `AGENT/CALLER`. By default COSM_AGENT, or else the user. */
  agent?: string;
  /** By default, those that read, lease, change symbols and verify. */
  operations?: readonly Name[];
}

/** The name under which the sender of the Signal in hand acts. It is the sender's own word. */
export function callerIn({ cause }: SignalContext, agent: string | undefined): string {
  const from = textIn(cause.meta.from)?.replace(/[^\w.-]+/g, "-") || "bus";
  return `${agentName(agent)}/${clipped(from, 60)}`;
}

export function cosmEffector({ cwd, id = "cosm", agent, operations: names = USUAL }: CosmEffectorOptions): Effector {
  const toolOf = (name: Name): [string, Tool<unknown>] => {
    if (!Object.hasOwn(operations, name))
      throw new CosmError("usage", `There is no operation named ${name}`, "See the list in docs/library.md.");
    const operation = operations[name] as Operation;
    const run = async (args: Fields, context: SignalContext): Promise<unknown> => {
      const workspace = await Workspace.open(resolve(cwd));
      const { universe, location } = workspace;
      const caller = { agent: callerIn(context, agent), cwd: location.root, signal: context.abortSignal };
      // An operation that makes no revision takes no notice of a lineage.
      const lineage = { ...fieldsIn(args.lineage), trace_id: context.traceId };
      return runOperation(operation, { ...args, lineage }, { ...caller, universe, workspace }).finally(() =>
        workspace.close(),
      );
    };
    return [
      name,
      {
        description: operation.description,
        input: operation.input,
        run: (args, context) => run(fieldsIn(args), context),
      },
    ];
  };
  return effector<Record<string, unknown>>({ id, kind: "cosm", tools: Object.fromEntries(names.map(toolOf)) });
}
