// Hosts a project on a bus.
import { realpathSync } from "node:fs";
import { setImmediate as nextTurn } from "node:timers/promises";
import { CosmError } from "../../model/errors.ts";
import { someOf } from "../../model/text.ts";
import type { Dendrite, DendriteOptions, Participant } from "../../signals/dendrite/dendrite.ts";
import type { Fields } from "../../signals/envelope.ts";
import { type Broker, startBroker } from "../../signals/synapse/broker.ts";
import { DEFAULT_HOST, DEFAULT_PORT, reasonOf } from "../../signals/synapse/settings.ts";
import { adopted } from "./library.ts";
import { loadProject, moduleError, type Project } from "./load.ts";
import { modulesIn, ONCE_FOLDER } from "./modules.ts";

export interface BrainOptions extends Pick<DendriteOptions, "url" | "namespace" | "onTrouble"> {
  /** With no `url`, the port of the local broker, which is started here if nothing has the port. */
  localPort?: number;
}

export interface Brain {
  readonly url: string;
  readonly namespace: string;
  readonly hasOwnBroker: boolean;
  readonly participants: readonly Participant[];
  /** Receptors wait for this, since one may take over the terminal. */
  startReceptors(): Promise<void>;
  /** Runs the script of that name in `once/`. */
  runOnce(name: string, input: Fields): Promise<void>;
  close(): Promise<void>;
}

async function brokerUnlessThere(port: number, { onTrouble }: BrainOptions): Promise<Broker | undefined> {
  return startBroker({ port, onTrouble }).catch((error) => {
    if (error instanceof CosmError && error.code === "in_use") return undefined;
    throw error;
  });
}

async function host(dendrite: Dendrite, participants: Participant[]): Promise<void> {
  await dendrite.host(...participants).catch((thrown) => {
    const error = adopted(thrown);
    if (error instanceof CosmError) throw error;
    const who = someOf(participants.map(({ id }) => id));
    throw new CosmError("invalid", `Could not start ${who}: ${reasonOf(error)}`, "Check the settings in the module.");
  });
}

async function runOnce(root: string, project: Project, dendrite: Dendrite, name: string, input: Fields): Promise<void> {
  const scripts = new Map(modulesIn(root, ONCE_FOLDER).map((path) => [path.replace(/^\w+\/|\.\w+$/g, ""), path]));
  const path = scripts.get(name);
  const shape = "export default async function (dendrite, input) { … }";
  if (!path) {
    const hint = scripts.size > 0 ? `It has ${someOf([...scripts.keys()], 20)}.` : `Write one there: ${shape}`;
    throw new CosmError("not_found", `${ONCE_FOLDER}/ has no script ${name}`, hint);
  }
  const { default: script } = await project.load(path);
  if (typeof script !== "function") throw new CosmError("invalid", `${path} exports no function`, `Write: ${shape}`);
  try {
    await script(dendrite, input);
  } catch (thrown) {
    const error = adopted(thrown);
    throw error instanceof CosmError ? error : moduleError(realpathSync(root), path, error);
  }
  // A task that was only sent must come back to its neuron before closing begins, which then waits for it.
  await dendrite.synapse.flush();
  await nextTurn();
}

export async function openBrain(root: string, { localPort = DEFAULT_PORT, ...options }: BrainOptions): Promise<Brain> {
  const project = await loadProject(root);
  const { participants, signals } = project;
  const broker = options.url ? undefined : await brokerUnlessThere(localPort, options);
  const url = options.url ?? broker?.url ?? `cosmo://${DEFAULT_HOST}:${localPort}`;
  let opened: Dendrite | undefined;
  const close = async (): Promise<void> => {
    await opened?.close();
    await broker?.close();
  };
  try {
    const dendrite = await signals.connectDendrite({ ...options, url });
    opened = dendrite;
    const receptors = participants.filter(({ role }) => role === "receptor");
    const others = participants.filter(({ role }) => role !== "receptor");
    await host(dendrite, others);
    return {
      url: dendrite.synapse.url,
      namespace: dendrite.namespace,
      hasOwnBroker: broker !== undefined,
      participants,
      startReceptors: async () => {
        for (const receptor of receptors) await host(dendrite, [receptor]);
      },
      runOnce: (name, input) => runOnce(root, project, dendrite, name, input),
      close,
    };
  } catch (error) {
    await close();
    throw adopted(error);
  }
}
