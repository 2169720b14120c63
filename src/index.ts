// The library: the same operations as the command line, in this process.
import { resolve } from "node:path";
import type * as z from "zod";
import { asCosmError, CosmError } from "./model/errors.ts";
import { agentName } from "./operations/agent-name.ts";
import { type Operation, runOperation } from "./operations/operation.ts";
import { operations } from "./operations/table.ts";
import type { Universe } from "./universe/universe.ts";
import { Workspace } from "./workspace/workspace.ts";

export { type AgentNeuronOptions, cosmAgent } from "./brain/universe/agent-neuron.ts";
export { type CosmEffectorOptions, cosmEffector } from "./brain/universe/effector.ts";
export { type PublisherOptions, universeEvents } from "./brain/universe/publisher.ts";
export { CosmError, type ErrorCode } from "./model/errors.ts";
export type {
  Branch,
  Change,
  CodeSymbol,
  Edge,
  Impacted,
  Lease,
  Lineage,
  Overlap,
  Revision,
  Warning,
} from "./model/shapes.ts";
export { openRemoteUniverse } from "./remote/client.ts";
export type { EventSignal } from "./store/events.ts";
export type { Linked } from "./universe/links/index.ts";
export { openLocalUniverse } from "./universe/local.ts";
export type { Action, Edit, Receipt, Standpoint, WriteRequest } from "./universe/requests.ts";
export type { Universe } from "./universe/universe.ts";

export type OperationName = keyof typeof operations;
export type InputOf<Name extends OperationName> = z.input<(typeof operations)[Name]["input"]>;
export type OutputOf<Name extends OperationName> = z.output<(typeof operations)[Name]["output"]>;

export interface OpenUniverse {
  /** Runs an operation on the workspace. It gives what `--json` prints, and throws a `CosmError`. */
  run<Name extends OperationName>(
    name: Name,
    input: InputOf<Name>,
    options?: { agent?: string },
  ): Promise<OutputOf<Name>>;
  /** The database alone, for a program that has no use for working files. */
  readonly universe: Universe;
  close(): Promise<void>;
}

function rethrow(error: unknown): never {
  throw asCosmError(error);
}

/** Records `folder` as a new universe, as `cosm init` does. */
export function initUniverse(
  folder: string,
  { agent, ...input }: InputOf<"init"> & { agent?: string } = {},
): Promise<OutputOf<"init">> {
  return runOperation(operations.init, input, { agent: agentName(agent), cwd: resolve(folder) }).catch(rethrow);
}

/**
 * Opens the workspace that holds `folder`, and its universe. With `watch`, each operation looks only at the files that
 * the system reports as changed, which in a large repository saves most of a query's time.
 */
export async function openUniverse(
  folder: string,
  defaults: { agent?: string; watch?: boolean } = {},
): Promise<OpenUniverse> {
  const workspace = await Workspace.open(resolve(folder)).catch(rethrow);
  if (defaults.watch) await workspace.watch();
  const { universe } = workspace;
  let isClosed = false;
  return {
    universe,
    run: async <Name extends OperationName>(name: Name, input: InputOf<Name>, { agent = defaults.agent } = {}) => {
      if (isClosed) throw new CosmError("usage", "This universe has been closed", "Open it again with openUniverse.");
      if (!Object.hasOwn(operations, name)) {
        const hint = `The operations are: ${Object.keys(operations).join(", ")}.`;
        throw new CosmError("usage", `There is no operation named ${JSON.stringify(name)}`, hint);
      }
      const context = { agent: agentName(agent), cwd: resolve(folder), universe, workspace };
      return (await runOperation(operations[name] as Operation, input ?? {}, context).catch(rethrow)) as OutputOf<Name>;
    },
    close: () => {
      isClosed = true;
      return workspace.close();
    },
  };
}
