// A universe's events onto a bus: at least once, and in order.
import { existsSync, mkdirSync, readFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { asCosmError, CosmError } from "../../model/errors.ts";
import { shortHash } from "../../model/hash.ts";
import { clipped, plural } from "../../model/text.ts";
import { writeWhole } from "../../model/write-whole.ts";
import type { Dendrite, Receptor } from "../../signals/dendrite/dendrite.ts";
import type { Fields, Signal } from "../../signals/envelope.ts";
import { fieldsIn } from "../../signals/participants/payloads.ts";
import { subjectOf } from "../../signals/subjects.ts";
import { Workspace } from "../../workspace/workspace.ts";
import { followEvents, newestCursor } from "./events.ts";

export interface PublisherOptions {
  /** A folder of a workspace. */
  cwd: string;
  /** "universe" by default. */
  id?: string;
  /** Begins with the oldest event that is kept. By default it goes on from last time or, the first time, from now. */
  fromStart?: boolean;
  /** Told when the universe or the bus is out of reach, or events are gone. It goes on. By default, a process warning. */
  onFailure?(error: CosmError): void;
}

const MOST_LISTED = 10;
const MOST_FIELDS = 20;

function shortened(value: unknown, depth = 0): unknown {
  if (typeof value === "string") return clipped(value, 200);
  if (typeof value !== "object" || value === null) return value;
  if (depth > 2) return null;
  if (Array.isArray(value)) return value.slice(0, MOST_LISTED).map((item) => shortened(item, depth + 1));
  const fields = Object.entries(value).slice(0, depth === 0 ? undefined : MOST_FIELDS);
  return Object.fromEntries(fields.map(([name, field]) => [name, shortened(field, depth + 1)]));
}

/** One that is too large for the bus goes with less in it, since leaving it out would make a gap. */
async function publish({ synapse, namespace }: Dendrite, signal: Signal): Promise<void> {
  const whole = fieldsIn(signal.payload.snapshot);
  const send = (snapshot: Fields): Promise<void> =>
    synapse.publish(subjectOf(namespace, signal.type), { ...signal, payload: { ...signal.payload, snapshot } });
  const orElse =
    (less: () => unknown) =>
    (error: unknown): Promise<void> =>
      asCosmError(error).code === "too_large" ? send({ ...fieldsIn(less()), truncated: true }) : Promise.reject(error);
  await send(whole)
    .catch(orElse(() => shortened(whole)))
    .catch(orElse(() => ({ event: whole.event })));
}

/** A place that cannot be read is taken for the start: events may then come twice, and none is missed. */
function savedCursor(file: string): number | undefined {
  return existsSync(file) ? Number.parseInt(readFileSync(file, "utf8"), 10) || 0 : undefined;
}

function saveCursor(file: string, cursor: number): void {
  mkdirSync(dirname(file), { recursive: true });
  writeWhole(file, `${cursor}\n`);
}

function goneError(count: number): CosmError {
  const message = `cosm gc deleted ${plural(count, "event")} that had not been published`;
  return new CosmError("not_found", message, "Publish before you run cosm gc. The revisions are still in cosm log.");
}

/** Its place in the queue is kept in the workspace, for each bus and namespace, and moves only once the bus has confirmed. */
export function universeEvents(options: PublisherOptions): Receptor {
  const { cwd, id = "universe", fromStart, onFailure = ({ message }) => process.emitWarning(message) } = options;
  const start: Receptor["start"] = async (dendrite) => {
    const workspace = await Workspace.open(resolve(cwd));
    const { universe, location } = workspace;
    const { synapse, namespace } = dendrite;
    const file = join(location.stateDir, "published", shortHash(JSON.stringify([synapse.url, namespace, id])));
    const stopping = new AbortController();
    try {
      const newest = await newestCursor(universe);
      let place = fromStart ? 0 : (savedCursor(file) ?? newest);
      // After a restore from a backup, the saved place can be past the end.
      const after = Math.min(place, newest);
      saveCursor(file, after);
      const take = async (signals: Signal[], cursor: number): Promise<void> => {
        for (const signal of signals) await publish(dendrite, signal);
        await synapse.flush();
        saveCursor(file, cursor);
        // Cursors are consecutive, and 0 asks only for what is kept.
        const gone = place === 0 ? 0 : cursor - signals.length - place;
        place = cursor;
        if (gone > 0) onFailure(goneError(gone));
      };
      const over = followEvents(universe, { after, signal: stopping.signal, take, onFailure });
      return {
        stop: async () => {
          stopping.abort();
          await workspace.close();
          await over;
        },
      };
    } catch (error) {
      await workspace.close();
      throw error;
    }
  };
  return { role: "receptor", id, start };
}
