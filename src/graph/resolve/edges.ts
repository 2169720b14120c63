// Resolves the stored references of one file to edges.
import type { Place } from "../../model/code.ts";
import type { FileResolution, IndexedEdge } from "../../model/index-tables.ts";
import type { Reference } from "../../syntax/facts/form.ts";
import { unpack } from "../../syntax/facts/packing.ts";
import { readLines } from "../../syntax/facts/stored.ts";
import { tagHolderKey, unresolvedKey } from "./keys.ts";
import { follow, type Link, NO_OUTCOME, type Outcome } from "./links.ts";
import type { Session } from "./session.ts";

interface Answer {
  lines: number[];
  links: Link[];
}

function edgesOf(from: Place, answers: readonly Answer[]): IndexedEdge[] {
  const edges = new Map<string, IndexedEdge>();
  for (const { lines, links } of answers) {
    for (const { to, kind, exact, dispatches } of links) {
      const isSelf = to.path === from.path && to.name === from.name;
      if (isSelf && kind !== "calls" && kind !== "renders") continue;
      // `export { f }` names f as an import does, and imports nothing.
      if (kind === "imports" && to.path === from.path) continue;
      const key = `${kind} ${to.path}\0${to.name}`;
      const edge = edges.get(key) ?? { from, to, kind, confidence: "likely", lines: [], dispatches: false };
      edges.set(key, edge);
      if (exact) edge.confidence = "exact";
      edge.dispatches ||= dispatches;
      for (const line of lines) edge.lines.push(line);
    }
  }
  for (const edge of edges.values()) {
    if (edge.lines.length > 1) edge.lines = [...new Set(edge.lines)].sort((left, right) => left - right);
  }
  return [...edges.values()];
}

export async function resolveFile(
  session: Session,
  path: string,
  references: string,
  names: FileResolution["names"],
): Promise<FileResolution> {
  await session.catalog.loadFiles([path]);
  const [file] = session.catalog.filesAt([path]);
  if (!file) return { path, names: "all", edges: [], keys: [] };
  const wanted = names === "all" ? undefined : new Set(names);
  const places = [...readLines(references)].filter(([name]) => wanted?.has(name) ?? true);
  const answerOf = ({ role, expr, lines }: Reference, { meaning: { status }, links }: Outcome): Answer => {
    const isUse = role !== "overrides" && role !== "satisfies";
    if (isUse && "name" in expr && (status === "unknown" || status === "missing"))
      session.memo.note(unresolvedKey(expr.name));
    return { lines, links };
  };
  const answers = await session.answerAll(
    file,
    places.map(
      ([, packed]) =>
        () =>
          unpack<Reference>(packed),
    ),
    (reference, context) => answerOf(reference, follow(session, reference, context)),
    (reference) => answerOf(reference, NO_OUTCOME),
  );
  const keys = session.memo.takeKeys();
  if (names === "all") for (const [tag] of file.tags()) keys.add(tagHolderKey(tag));
  const edges = places.flatMap(([name], at) => edgesOf({ path, name }, answers[at] ?? []));
  return { path, names, edges, keys: [...keys] };
}
