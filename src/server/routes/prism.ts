// What Prism's page asks. It asks a few times a second, so its work does not grow with the rate of Signals.
import type { Context } from "hono";
import * as z from "zod";
import { CosmError } from "../../model/errors.ts";
import type { Observatory } from "../../signals/observing/observatory.ts";
import { checked } from "../request.ts";
import type { Route } from "../route.ts";
import { pageRoutes } from "./pages.ts";

/** What is being watched. */
export interface Watched {
  namespace: string;
  /** Absent where only a universe is. */
  url?: string;
  universe?: string;
  is_connected: boolean;
}

const runsQuery = z.object({ state: z.enum(["running", "waiting", "done", "failed", "stopped", "event"]).optional() });
const signalsQuery = z.object({
  words: z.string().max(500).optional(),
  type: z.string().optional(),
  before: z.coerce.number().optional(),
});

function kept<Found>(found: Found | undefined, what: string): Found {
  if (found) return found;
  throw new CosmError(
    "not_found",
    `Prism does not have that ${what}`,
    "It keeps only the newest Signals that it has seen.",
  );
}

function route(path: string, handle: (http: Context) => Response): Route {
  const described = {
    method: "get",
    path: `/api/prism/${path}`,
    summary: "For Prism's page.",
    isUnlisted: true,
  } as const;
  return { ...described, access: "token", handle: ({ http }) => handle(http) };
}

export function prismRoutes(observatory: Observatory, watched: () => Watched): Route[] {
  const answers: Record<string, (http: Context) => object> = {
    watched,
    graph: () => observatory.graph(),
    numbers: () => observatory.numbers(),
    runs: ({ req }) => observatory.runs(checked(runsQuery, req.query()).state),
    "runs/{trace}": ({ req }) => kept(observatory.run(req.param("trace") ?? ""), "run"),
    signals: ({ req }) => observatory.signals(checked(signalsQuery, req.query())),
    "signals/{id}": ({ req }) => kept(observatory.signal(req.param("id") ?? ""), "Signal"),
  };
  return [
    ...Object.entries(answers).map(([path, answer]) => route(path, (http) => http.json(answer(http)))),
    route("record", (http) => http.text(observatory.lines())),
    ...pageRoutes("prism"),
  ];
}
