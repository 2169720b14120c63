// Following a universe's events: they fill the feed, and say which answers on the page are out of date.
import { type QueryClient, type QueryFilters, useQueryClient } from "@tanstack/react-query";
import { useEffect, useMemo, useState } from "react";
import type { EventSignal } from "../../../src/store/events.ts";
import type { Activity } from "../../../src/universe/overview/answers.ts";
import { type Connection, follow } from "../../shared/stream.ts";
import { universePath, useOperation } from "../operations.ts";

export type Happening = Activity["events"][number];
/** `endsAt` is by this browser's clock, which may differ from the server's. */
export type LiveLease = Activity["leases"][number] & { endsAt: number };

export const EVENTS_KEPT = 100;
// A renewal, an expiry and a place in a queue are not events.
const LEASES_EVERY_MS = 4000;
const FEED_PAUSE_MS = 150;
const FLEET_PAUSE_MS = 500;
const ANSWERS_PAUSE_MS = 2000;

/** Runs `work` at once, and then at most once in each pause, so that a swarm cannot swamp the page or the server. */
function throttled(work: () => void, pauseMs: number, signal: AbortSignal): () => void {
  let state: "idle" | "pausing" | "owed" = "idle";
  return function call(): void {
    if (signal.aborted) return;
    if (state !== "idle") {
      state = "owed";
      return;
    }
    state = "pausing";
    work();
    setTimeout(() => {
      const isOwed = state === "owed";
      state = "idle";
      if (isOwed) call();
    }, pauseMs);
  };
}

/** A request under way may have been answered before the event, so it is let finish and then made again. */
function refresher(
  client: QueryClient,
  isStale: (operation: unknown) => boolean,
  pauseMs: number,
  signal: AbortSignal,
): () => void {
  const filter: QueryFilters = { predicate: ({ queryKey }) => queryKey.length > 1 && isStale(queryKey[1]) };
  const refresh = throttled(
    async () => {
      const wasUnderWay = client.isFetching(filter) > 0;
      await client.invalidateQueries(filter, { cancelRefetch: false });
      if (wasUnderWay) refresh();
    },
    pauseMs,
    signal,
  );
  return refresh;
}

/** The newest events, newest first, from those in `start` on. */
export function useEvents(universe: string, start: Activity): { events: Happening[]; connection: Connection } {
  const client = useQueryClient();
  const [events, setEvents] = useState(start.events);
  const [connection, setConnection] = useState<Connection>("connecting");
  useEffect(() => {
    const ending = new AbortController();
    const { signal } = ending;
    let known = start.events;
    const show = throttled(() => setEvents(known), FEED_PAUSE_MS, signal);
    const refreshLeases = refresher(client, (name) => name === "overview.activity", 2 * FEED_PAUSE_MS, signal);
    const refreshChecks = refresher(client, (name) => name === "proposal.checks", ANSWERS_PAUSE_MS, signal);
    const refreshAnswers = refresher(client, (name) => name !== "overview.activity", ANSWERS_PAUSE_MS, signal);
    const refreshFleet = refresher(client, (name) => String(name).startsWith("molecule."), FLEET_PAUSE_MS, signal);
    let wasAway = false;
    void follow<EventSignal>(`${universePath(universe)}/events`, {
      after: String(start.cursor),
      signal,
      onConnection(state) {
        setConnection(state);
        if (state === "refused") void client.invalidateQueries();
        if (state === "live" && wasAway) refreshAnswers();
        wasAway = state === "reconnecting";
      },
      onEvent({ directed, ts, payload: { snapshot: facts } }, id) {
        known = [{ cursor: Number(id), agent_id: directed.id, time: ts, facts }, ...known.slice(0, EVENTS_KEPT - 1)];
        show();
        if (facts.event.startsWith("molecule.")) return refreshFleet();
        refreshLeases();
        (facts.event.startsWith("lease.") ? refreshChecks : refreshAnswers)();
      },
    });
    return () => ending.abort();
  }, [client, universe, start]);
  return { events, connection };
}

/** Undefined until they are known. */
export function useLeases(): LiveLease[] | undefined {
  const { data, dataUpdatedAt } = useOperation(
    "overview.activity",
    { events: 0 },
    { refetchInterval: LEASES_EVERY_MS },
  );
  return useMemo(
    () =>
      data?.leases.map((one) => ({
        ...one,
        endsAt: dataUpdatedAt + Date.parse(one.expires_at) - Date.parse(data.now),
      })),
    [data, dataUpdatedAt],
  );
}
