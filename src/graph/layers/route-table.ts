// Every route of a tree under its whole path.
import type { Place } from "../../model/code.ts";
import { groupBy, unique } from "../../model/collections.ts";
import { HOLE } from "./constants.ts";
import { TOPICS } from "./keys.ts";
import { isParameter, type PlacedMount, routingOf, UNTRACED } from "./offers.ts";
import type { TreeFacts } from "./tree-facts.ts";

export interface FullRoute {
  /** Empty for all of them. */
  methods: string[];
  /** `PARAMETER` takes any one segment, and `REST` all that are left. */
  segments: string[];
  /** It lies under a prefix that is not known. */
  isOpen: boolean;
  /** Nothing is known of its own path. */
  isComputed: boolean;
  /** The path as people write it. */
  shown: string;
  handler: Place;
}

export const PARAMETER = ":";
export const REST = "*";

const MOST_PREFIXES = 16;
const DEEPEST = 12;

/** Each file is filed under the lookups behind its own routes, so none are noted here. */
export async function routeTable(tree: TreeFacts): Promise<FullRoute[]> {
  const routings = [];
  for (const [path, facts] of await tree.offering(TOPICS.routes, new Set()))
    routings.push(await routingOf(tree, path, facts, new Set()));
  const mounts = groupBy(
    routings.flatMap((routing) => routing.mounts),
    ({ child }) => child,
  );
  const prefixes = new Map<string, string[]>();
  return routings
    .flatMap(({ routes }) => routes)
    .flatMap(({ router, methods, path, handler }) =>
      (router === undefined ? [""] : prefixesOf(router, mounts, prefixes, 0)).flatMap((prefix) =>
        patternsOf(`${prefix}/${path}`).map(
          (pattern): FullRoute => ({
            methods,
            handler,
            isComputed: !/[^\0/]/.test(path) && path.includes(HOLE),
            ...pattern,
          }),
        ),
      ),
    );
}

function prefixesOf(
  router: string,
  mounts: ReadonlyMap<string, PlacedMount[]>,
  known: Map<string, string[]>,
  depth: number,
): string[] {
  if (router === UNTRACED || depth > DEEPEST) return [HOLE];
  const remembered = known.get(router);
  if (remembered) return remembered;
  // A cycle of mounts adds nothing.
  known.set(router, []);
  const all = (mounts.get(router) ?? []).filter(({ isHandedOut, parent = "" }) => !isHandedOut || mounts.has(parent));
  const own = all.find(({ parent }) => parent === undefined);
  const mounted = all.flatMap(({ parent, prefix, replaces }) =>
    (parent === undefined ? [] : prefixesOf(parent, mounts, known, depth + 1)).map(
      (above) => `${above}/${prefix}/${replaces ? "" : (own?.prefix ?? "")}`,
    ),
  );
  const isLoose = own?.isPart === true || isParameter(router);
  const alone = `${isLoose ? HOLE : ""}/${own?.prefix ?? ""}`;
  const found = mounted.length > 0 ? unique(mounted).slice(0, MOST_PREFIXES) : [alone];
  known.set(router, found);
  return found;
}

function segmentOf(written: string): string {
  if (/^\*|\*$|\.\.\.\}$|^<path:|:path\}$|^\{\*|\.[*+]\}$/.test(written)) return REST;
  return /[:{<(\0]/.test(written) ? PARAMETER : written;
}

/** One pattern, or two for a path whose last parameter may be left out. */
function patternsOf(path: string): Pick<FullRoute, "segments" | "isOpen" | "shown">[] {
  const parts = path.split("/").filter((part) => part !== "" && part !== "{$}");
  const lastHole = parts.findLastIndex((part, at) => part.includes(HOLE) && at < parts.length - 1);
  const isOpen = lastHole >= 0 || parts[0] === HOLE;
  const known = parts.slice(Math.max(lastHole + 1, Number(parts[0] === HOLE)));
  const shown = `${isOpen ? "…" : ""}/${known.join("/").replaceAll(HOLE, "…")}`;
  const segments = known.map(segmentOf);
  const variants = known.at(-1)?.endsWith("?") ? [segments, segments.slice(0, -1)] : [segments];
  return variants.map((variant) => ({ segments: variant, isOpen, shown }));
}
