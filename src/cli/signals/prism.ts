// `cosm prism`: the page, or lines in the terminal.
import { once } from "node:events";
import { CosmError } from "../../model/errors.ts";
import { useOptimiser } from "../../model/optimiser.ts";
import { signalTraceOf } from "../../model/signal-ids.ts";
import { Observatory } from "../../signals/observing/observatory.ts";
import type { Seen } from "../../signals/observing/record.ts";
import { SIGNAL_TYPES } from "../../signals/types.ts";
import type { Invocation, Outcome } from "../command.ts";
import { busOf } from "../commands/bus-flags.ts";
import { pageOptions, showPage } from "../show-page.ts";
import { stopSignal } from "../stop-signal.ts";
import { colours, plain } from "../terminal.ts";
import { readRecord, type Viewer, watchLive } from "./prism-sources.ts";
import { troublePrinter } from "./trouble.ts";

const PORT = 7071;

function typesIn({ given }: Invocation): string[] {
  const types = ((given.type ?? []) as string[]).flatMap((list) => list.toUpperCase().split(","));
  const unknown = types.find((type) => !SIGNAL_TYPES.some((known) => known === type));
  if (unknown === undefined) return types;
  throw new CosmError("usage", `${unknown} is not a type of Signal`, `The types are ${SIGNAL_TYPES.join(", ")}.`);
}

/** It is given as a Signal's trace id or the end of one, or as a revision's own, such as a build's number. */
function traceIn({ given }: Invocation): { typed: string; onSignals: string } | undefined {
  const typed = given.trace as string | undefined;
  return typed ? { typed, onSignals: signalTraceOf(typed) } : undefined;
}

function lineOf({ time, type, from = "", to, run, text, is_failure }: Seen): string {
  const paint = is_failure ? colours.red : colours.cyan;
  const route = plain((to ? `${from} → ${to}` : from).replace(/\s+/g, " ").trim());
  const stamp = `${new Date(time).toTimeString().slice(0, 8)} ${plain(run.slice(-6))}`;
  return `${colours.dim(stamp)} ${paint(type.padEnd(20))} ${colours.bold(route)} ${plain(text)}`.trimEnd();
}

async function tail(invocation: Invocation, observatory: Observatory, watched: Viewer["watched"]): Promise<void> {
  const { given, json } = invocation;
  const [types, trace] = [typesIn(invocation), traceIn(invocation)];
  const see: Viewer["see"] = async (signal) => {
    const seen = observatory.add(signal);
    if (!seen || (types.length > 0 && !types.includes(seen.type))) return;
    if (trace && ![seen.run, seen.trace_id].some((id) => id === trace.onSignals || id.endsWith(trace.typed))) return;
    // While a slow reader is waited for, Signals wait in the bus's bounded queue.
    const line = json ? JSON.stringify(signal) : lineOf(seen);
    if (!process.stdout.write(`${line}\n`)) await once(process.stdout, "drain").catch(() => {});
  };
  const viewer = { watched, see, report: troublePrinter(given.file ? 0 : undefined) };
  if (given.file) return readRecord(invocation, viewer);
  // The reader of a pipe may leave first.
  const stopped = Promise.race([once(stopSignal(), "abort"), once(process.stdout, "error")]);
  const close = await watchLive(invocation, viewer);
  await stopped;
  await close();
}

async function page(invocation: Invocation, observatory: Observatory, watched: Viewer["watched"]): Promise<void> {
  const { given } = invocation;
  if (given.type)
    throw new CosmError("usage", "--type is for --tail", "The page has a filter of its own, under Record.");
  const [{ startPageServer }, { prismRoutes }] = await Promise.all([
    import("../../server/page-server.ts"),
    import("../../server/routes/prism.ts"),
  ]);
  const viewer: Viewer = {
    watched,
    see: (signal) => void observatory.add(signal),
    report: (trouble) => observatory.report(trouble),
  };
  const close = await (given.file ? readRecord(invocation, viewer) : watchLive(invocation, viewer));
  try {
    const server = await startPageServer(
      prismRoutes(observatory, () => watched),
      pageOptions(invocation, PORT),
    );
    const url = new URL(server.url);
    const run = traceIn(invocation)?.onSignals;
    if (run) url.search = `${new URLSearchParams({ view: "run", run })}`;
    await showPage({ ...server, url: url.href }, "Prism", invocation);
  } finally {
    await close?.();
  }
}

export async function prism(invocation: Invocation): Promise<Outcome> {
  useOptimiser();
  const watched = { namespace: busOf(invocation.given).namespace, is_connected: true };
  await (invocation.given.tail ? tail : page)(invocation, new Observatory(), watched);
  return { text: () => "" };
}
