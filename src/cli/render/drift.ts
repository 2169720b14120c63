import type { Drift, DriftReport } from "../../graph/layers/drift.ts";
import { plural } from "../../model/text.ts";
import { colours } from "../terminal.ts";

const COMPLAINTS: Record<Drift["kind"], string> = {
  route: "no route serves",
  table: "the schema has no table",
  column: "the schema has no column",
  variable: "nothing sets",
};

export function driftLines({
  drift,
  checked: { requests, queries, variables },
  unjudged_requests: unjudged,
}: DriftReport): string[] {
  const lines = drift.map(({ kind, path, line, name, nearest }) => {
    const hint = nearest === undefined ? "" : colours.dim(` (nearest: ${nearest})`);
    return `${path}:${line}: ${COMPLAINTS[kind]} ${colours.bold(name)}${hint}`;
  });
  const found = drift.length === 0 ? "No drift" : plural(drift.length, "problem");
  const among = `${plural(requests, "HTTP call")}, ${plural(queries, "SQL statement")} and ${plural(variables, "variable read")}`;
  const doubt = `Not judged: ${plural(unjudged, "HTTP call")} to another host, or with a URL or routes that are not known.`;
  return [...lines, `${found} in ${among}.`, ...(unjudged > 0 ? [colours.yellow(doubt)] : [])];
}
