// Which routes serve a URL.
import { groupBy } from "../../model/collections.ts";
import { HOLE } from "./constants.ts";
import { type FullRoute, PARAMETER, REST } from "./route-table.ts";

export interface Destination {
  segments: string[];
  /** `own`: the page's host. `local`: this machine or a service beside it. `unknown`: any, and any path before. */
  origin: "own" | "local" | "unknown";
}

export interface RouteMatch {
  routes: FullRoute[];
  isExact: boolean;
}

const LOCAL_HOST =
  /^(?:[\w-]*|127\.0\.0\.1|0\.0\.0\.0|\[::1\]|[\w.-]*\.(?:localhost|local|internal|svc))(?::[\d\0]*)?$/;

/** Undefined for a URL of some other system, or one of which too little is known. */
export function destinationOf(url: string): Destination | undefined {
  const [bare = ""] = url.trim().split(/[?#]/, 1);
  const [, scheme, host = "", rest] = /^(\w+:|\0:?)?\/\/([^/]*)(.*)$/s.exec(bare) ?? [];
  const isAbsolute = rest !== undefined && scheme !== HOLE;
  if (isAbsolute && (!/^(?:https?:|\0:|)$/.test(scheme ?? "") || !LOCAL_HOST.test(host.replace(/^\0+/, ""))))
    return undefined;
  const path = isAbsolute ? rest : bare;
  const isKnown = isAbsolute ? !host.startsWith(HOLE) : path.startsWith("/");
  const parts = path
    .replace(/^\0+/, "")
    .split("/")
    .filter((part) => part !== "" && part !== ".");
  // What is glued to the end of a path is most often its query.
  const segments = parts.map((part, at) => (at === parts.length - 1 ? part.replace(/^([a-z]+)\0+$/i, "$1") : part));
  if (/\s/.test(path) || (!isKnown && segments.every(isVariable))) return undefined;
  return { segments, origin: !isKnown ? "unknown" : isAbsolute ? "local" : "own" };
}

export function isVariable(segment: string): boolean {
  return /[\0{]|^:/.test(segment);
}

const isStatic = (segment: string): boolean => segment !== PARAMETER && segment !== REST;

/** Routes, found by the words in their paths. */
export class RouteSet {
  readonly all: readonly FullRoute[];
  readonly firstSegments: ReadonlySet<string | undefined>;
  private readonly byWord: Map<string, FullRoute[]>;

  constructor(all: readonly FullRoute[]) {
    this.all = all;
    this.firstSegments = new Set(all.map(({ segments }) => segments[0]));
    const words = all.flatMap((route) => {
      const own = route.segments.filter(isStatic);
      return (own.length > 0 ? own : [""]).map((word) => ({ word, route }));
    });
    this.byWord = new Map(
      [...groupBy(words, ({ word }) => word)].map(([word, list]) => [word, list.map(({ route }) => route)]),
    );
  }

  /** Those that have one of these words, or no word at all. No other can fit. */
  sharing(segments: readonly string[]): Set<FullRoute> {
    return new Set(["", ...segments].flatMap((word) => this.byWord.get(word) ?? []));
  }
}

/** A digit for each segment, higher for a closer fit. A 0 is a guess. Undefined if the two do not fit. */
function fit(pattern: readonly string[], segments: readonly string[]): string | undefined {
  let digits = "";
  for (const [at, wanted] of pattern.entries()) {
    if (wanted === REST) return `${digits}1`;
    const given = segments[at];
    if (given === undefined || (wanted !== PARAMETER && wanted !== given && !isVariable(given))) return undefined;
    digits += wanted === PARAMETER ? "2" : wanted === given ? "3" : "0";
  }
  return pattern.length === segments.length ? `${digits}3` : undefined;
}

/** A fit of the whole beats one that needs a prefix added or dropped. The latter must agree on some word. */
function rankOf(route: FullRoute, { segments, origin }: Destination, mayBeProxied: boolean): string | undefined {
  const pattern = route.segments;
  // A catch-all serves a site's pages, and would hide every wrong call.
  if (pattern[0] === REST && segments.length > 0) return undefined;
  const agrees = (digits: string | undefined): digits is string => digits?.slice(0, -1).includes("3") === true;
  const whole = fit(pattern, segments);
  const isBare = !route.isOpen && (segments.length === 0 || !pattern.some(isStatic));
  if (agrees(whole) || (whole !== undefined && isBare && origin !== "unknown")) return `2${whole}`;
  const extra = pattern.length - segments.length;
  if (extra > 0 && origin === "unknown" && pattern.slice(0, extra).every(isStatic)) {
    const digits = fit(pattern.slice(extra), segments);
    if (digits?.startsWith("3") && agrees(digits)) return `1${digits}`;
  }
  const digits = extra < 0 && (route.isOpen || mayBeProxied) ? fit(pattern, segments.slice(-extra)) : undefined;
  return agrees(digits) ? `0${String(pattern.length).padStart(3, "0")}${digits}` : undefined;
}

function allows({ methods }: FullRoute, method: string | undefined): boolean {
  if (method === undefined || methods.length === 0 || method === "OPTIONS") return true;
  return methods.includes(method) || (method === "HEAD" && methods.includes("GET"));
}

/** The most specific routes. With no `method`, those of any. */
export function matchRoutes(table: RouteSet, destination: Destination, method: string | undefined): RouteMatch {
  // A gateway may strip `/api`, which shows in that no route starts with it.
  const mayBeProxied = !table.firstSegments.has(destination.segments[0]);
  let best = "";
  let routes: FullRoute[] = [];
  for (const route of table.sharing(destination.segments)) {
    const fitting = allows(route, method) ? rankOf(route, destination, mayBeProxied) : undefined;
    const rank = fitting && `${fitting}${method === undefined ? "" : Math.min(1, route.methods.length)}`;
    if (rank === undefined || rank < best) continue;
    if (rank > best) [best, routes] = [rank, []];
    routes.push(route);
  }
  const isWhole = best.startsWith("2") && !/[01]/.test(best.slice(0, method === undefined ? undefined : -1));
  return { routes, isExact: isWhole && routes.every(({ isOpen }) => !isOpen) };
}
