// What Prism watches: a bus, the folder's universe, or a saved record.
import { followEvents, newestCursor } from "../../brain/universe/events.ts";
import { asCosmError, CosmError } from "../../model/errors.ts";
import type { Watched } from "../../server/routes/prism.ts";
import { decodeSignal } from "../../signals/codec.ts";
import { watch } from "../../signals/doppler.ts";
import { newSignal, type Signal } from "../../signals/envelope.ts";
import { entriesOf } from "../../signals/recording.ts";
import { subjectOf } from "../../signals/subjects.ts";
import { connectSynapse } from "../../signals/synapse/connect.ts";
import type { Trouble } from "../../signals/synapse/synapse.ts";
import { findLocation } from "../../workspace/location.ts";
import { Workspace } from "../../workspace/workspace.ts";
import type { Invocation } from "../command.ts";
import { busOf } from "../commands/bus-flags.ts";
import { readText } from "../read-input.ts";
import { printOutcome } from "../report.ts";

const RECENT_EVENTS = 1000;

export interface Viewer {
  watched: Watched;
  see(signal: Signal): void | Promise<void>;
  report(trouble: Trouble): void;
}

type Close = () => Promise<void>;

export async function readRecord({ given, cwd }: Invocation, { see, report, watched }: Viewer): Promise<void> {
  watched.url = String(given.file);
  let count = 0;
  for (const { value, lineOf } of entriesOf((await readText(given.file, cwd)) ?? "")) {
    try {
      await see(decodeSignal(JSON.stringify(value) ?? ""));
      count++;
    } catch (error) {
      report({ kind: "malformed", message: `Line ${lineOf([])}: ${asCosmError(error).message}` });
    }
  }
  if (count > 0) return;
  throw new CosmError("invalid", `There are no Signals in ${given.file}`, "Save some with: cosm prism --tail --json");
}

async function watchBus({ given }: Invocation, { see, report, watched }: Viewer): Promise<Close> {
  const { url, namespace } = busOf(given);
  const onTrouble = (trouble: Trouble): void => {
    if (trouble.kind === "disconnected" || trouble.kind === "reconnected")
      watched.is_connected = trouble.kind === "reconnected";
    report(trouble);
  };
  const synapse = await connectSynapse(url, { onTrouble });
  try {
    const replay = given.replay === true && (synapse.canReplay || watched.universe === undefined);
    await watch(synapse, { namespace, replay }, see);
    // Otherwise a participant would appear only with its next heartbeat.
    if (!given.tail) await synapse.publish(subjectOf(namespace, "DISCOVER"), newSignal("DISCOVER", {}));
  } catch (error) {
    await synapse.close();
    throw error;
  }
  watched.url = synapse.url;
  return () => synapse.close();
}

async function watchUniverse({ given, cwd }: Invocation, { see, report, watched }: Viewer): Promise<Close> {
  const workspace = await Workspace.open(cwd);
  const { universe } = workspace;
  const stopping = new AbortController();
  watched.universe = (await universe.info()).name;
  const newest = await newestCursor(universe);
  const over = followEvents(universe, {
    after: given.replay || given.trace ? 0 : Math.max(0, newest - (given.tail ? 0 : RECENT_EVENTS)),
    signal: stopping.signal,
    take: async (signals) => {
      for (const signal of signals) await see(signal);
    },
    onFailure: ({ message }) => report({ kind: "disconnected", message }),
  });
  return async () => {
    stopping.abort();
    await workspace.close();
    await over;
  };
}

/** In a universe no broker is needed, unless one was named. */
export async function watchLive(invocation: Invocation, viewer: Viewer): Promise<Close> {
  const leaveUniverse = findLocation(invocation.cwd) && (await watchUniverse(invocation, viewer));
  const leaveBus = await watchBus(invocation, viewer).catch(async (error: CosmError) => {
    if (!leaveUniverse || busOf(invocation.given).url || error.code !== "unreachable") {
      await leaveUniverse?.();
      throw error;
    }
    printOutcome({ text: () => "", warnings: [`${error.message}, so only this universe's events are shown.`] }, false);
  });
  return async () => void (await Promise.all([leaveUniverse?.(), leaveBus?.()]));
}
