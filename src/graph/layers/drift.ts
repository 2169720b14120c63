// The uses of another layer that lead nowhere. Whatever is in doubt is left unsaid: a false report costs more.
import { closest, distance } from "fastest-levenshtein";
import { addressOf } from "../../model/code.ts";
import { compareText, unique } from "../../model/collections.ts";
import type { CodeIndex } from "../../model/index-tables.ts";
import type { LayerFacts, LayerUse } from "../../syntax/layers/form.ts";
import { sourceReaderOf } from "../../syntax/readers.ts";
import { HOLE } from "./constants.ts";
import { ANY_LAYER_KEY } from "./keys.ts";
import { Linker } from "./linker.ts";
import { isInTests } from "./nearness.ts";
import { linkQuery } from "./queries.ts";
import { requestsOf } from "./requests.ts";
import { type Destination, destinationOf, isVariable, matchRoutes, type RouteSet } from "./route-matching.ts";
import { type FullRoute, PARAMETER } from "./route-table.ts";
import { isSystemTable, isSystemVariable } from "./system-names.ts";
import { TreeFacts } from "./tree-facts.ts";

export interface Drift {
  kind: "route" | "table" | "column" | "variable";
  path: string;
  line: number;
  /** The symbol that holds the use. */
  address: string;
  /** What was asked for: `GET /api/site`, `bookings.total`, `DATABASE_URI`. */
  name: string;
  /** The likeliest thing that was meant. */
  nearest?: string;
}

export interface DriftReport {
  drift: Drift[];
  /** How many uses were compared with the other layer. None are where the tree lacks that layer. */
  checked: { requests: number; queries: number; variables: number };
  /** The calls of an HTTP library that lead to another host, or of which too little is known. */
  unjudged_requests: number;
}

type Finding = Pick<Drift, "kind" | "name" | "nearest"> & { below?: number };

/** Each gives undefined for a use that cannot be judged. */
type Verdict = Promise<Finding[] | undefined>;

export async function findDrift(index: CodeIndex): Promise<DriftReport> {
  const tree = new TreeFacts({ source: index, paths: () => index.paths(), unkeyed: [] });
  const paths = [...(await index.filesWithKeys([ANY_LAYER_KEY])).values()].flat().sort(compareText);
  await tree.load(paths);
  const files = new Map<string, LayerFacts>();
  for (const path of paths) {
    const facts = await tree.of(path);
    // Tests ask for what is not there on purpose.
    if (facts && !(await isInTests(path))) files.set(path, facts);
  }
  const judge = new Judge(new Linker(tree), files, await index.paths());
  const report: DriftReport = { drift: [], checked: { requests: 0, queries: 0, variables: 0 }, unjudged_requests: 0 };
  for (const [path, { uses }] of files) {
    for (const use of uses) {
      const findings = await judge.verdictOn(path, use);
      if (!findings && use.type === "request" && "url" in use.sending && use.sending.isSure) report.unjudged_requests++;
      if (!findings) continue;
      report.checked[use.type === "request" ? "requests" : use.type === "query" ? "queries" : "variables"]++;
      const place = { path, name: use.place };
      const [symbol] = findings.length > 0 ? await index.symbolsAt([place]) : [];
      for (const { below = 0, ...finding } of findings)
        report.drift.push({
          ...finding,
          path,
          line: (symbol?.startLine ?? 1) + use.line + below,
          address: addressOf(place),
        });
    }
  }
  const distinct = new Map(report.drift.map((one) => [`${one.path} ${one.line} ${one.name}`, one]));
  report.drift = [...distinct.values()].sort(
    (left, right) => compareText(left.path, right.path) || left.line - right.line,
  );
  return report;
}

class Judge {
  private readonly linker: Linker;
  private readonly files: ReadonlyMap<string, LayerFacts>;
  private readonly variables: string[];
  private readonly written: Set<string>;
  /** The folders that a framework serves by their paths alone. */
  private readonly servedFolders: Set<string>;
  private readonly hasSchema: boolean;

  constructor(linker: Linker, files: ReadonlyMap<string, LayerFacts>, paths: readonly string[]) {
    const all = [...files.values()];
    this.linker = linker;
    this.files = files;
    this.variables = unique(all.flatMap(({ settings }) => settings.map(({ variable }) => variable)));
    this.written = new Set(
      all.flatMap(({ uses }) => uses.flatMap((use) => (use.type === "env-write" ? use.variable : []))),
    );
    this.servedFolders = new Set(paths.flatMap((path) => FILE_ROUTE.exec(path)?.slice(1).find(Boolean) ?? []));
    this.hasSchema = all.some(({ schema }) => schema.some((step) => step.op === "create" && !step.isOpen));
  }

  async verdictOn(path: string, use: LayerUse): Verdict {
    if (use.type === "request") return this.request(path, use);
    if (use.type === "query") return this.query(path, use);
    return use.type === "env" ? this.variable(path, use) : undefined;
  }

  private async request(path: string, { sending }: LayerUse & { type: "request" }): Verdict {
    const table = await this.linker.routesFor(path);
    const findings: Finding[] = [];
    for (const { url, method, isSure } of await requestsOf(this.linker.tree, path, sending, new Set())) {
      const destination = destinationOf(url);
      if (!destination || table.all.length === 0) continue;
      if (matchRoutes(table, destination, method).routes.length > 0) return [];
      if (!isForThisTree(destination, table, isSure) || this.servedFolders.has(destination.segments[0] ?? "")) continue;
      const name = `${method ?? ""} /${destination.segments.join("/").replaceAll(HOLE, "{…}")}`.trim();
      findings.push({ kind: "route", name, nearest: nearestRoute(table, destination, method) });
    }
    return findings.length > 0 ? findings.slice(0, 1) : undefined;
  }

  private async query(path: string, use: LayerUse & { type: "query" }): Verdict {
    // A migration's queries are for the schema as it was then.
    const isScript = sourceReaderOf(path)?.language.isData;
    const steps = this.files.get(path)?.schema ?? [];
    const isHistory = /migrat/i.test(path) || steps.some(({ op }) => isScript || /drop|rename/.test(op));
    if (!this.hasSchema || isHistory || !use.isSure) return undefined;
    const schema = await this.linker.schema();
    const { misses } = await linkQuery(this.linker.tree, schema, path, use, new Set());
    return misses.flatMap(({ name, qualifier, tables, below }): Finding[] => {
      if (!tables) {
        const nearest = nearestName(name, [...schema.keys()]);
        return isSystemTable(name, qualifier) ? [] : [{ kind: "table", name, nearest, below }];
      }
      const columns = tables.flatMap((table) =>
        (schema.get(table) ?? []).flatMap(({ columns }) => [...columns.keys()]),
      );
      const qualified = tables.length === 1 ? `${tables[0]}.${name}` : name;
      return [{ kind: "column", name: qualified, nearest: nearestName(name, columns), below }];
    });
  }

  private async variable(path: string, { variable }: LayerUse & { type: "env" }): Verdict {
    if (this.variables.length === 0) return undefined;
    // One read that tests for it most often guards the others in its file.
    const isOptional = this.files
      .get(path)
      ?.uses.some((use) => use.type === "env" && use.variable === variable && use.isOptional);
    const isFine =
      isOptional || this.variables.includes(variable) || this.written.has(variable) || isSystemVariable(variable);
    return isFine ? [] : [{ kind: "variable", name: variable, nearest: nearestName(variable, this.variables) }];
  }
}

const FILE_ROUTE = /(?:^|\/)(?:(?:pages|server)\/(api)\/|(?:app|routes)\/([\w-]+)\/(?:.*\/)?(?:route|\+server)\.)/;

/** With no host to go by, a URL is taken for the tree's own when it starts as one of the routes does. */
function isForThisTree({ segments, origin }: Destination, table: RouteSet, isSure: boolean): boolean {
  const [first = ""] = segments;
  const isFile = /\.\w{2,5}$/.test(segments.at(-1) ?? "");
  if (
    isFile ||
    segments.length === 0 ||
    isVariable(first) ||
    segments.some((one) => /\0./.test(one) || /.\0/.test(one))
  )
    return false;
  const wanted = comparable(segments);
  const isNear = (route: FullRoute): boolean =>
    route.segments.length > 0 && distance(route.segments.join("/"), wanted) <= 2;
  if (first.length > 2 && table.all.some(isNear)) return true;
  // A route whose path is worked out as the program runs could be the one.
  if (table.all.some((route) => route.isComputed)) return false;
  return (origin === "own" && isSure) || table.firstSegments.has(first);
}

function comparable(segments: readonly string[]): string {
  return segments.map((segment) => (isVariable(segment) || /^\d+$/.test(segment) ? PARAMETER : segment)).join("/");
}

function nearestRoute(table: RouteSet, destination: Destination, method?: string): string | undefined {
  const wanted = comparable(destination.segments);
  const cost = (route: FullRoute): number =>
    distance(wanted, route.segments.join("/")) + (route.methods.includes(method ?? "") ? 0 : 0.5);
  const ofOtherMethods = matchRoutes(table, destination, undefined).routes;
  const costed = (ofOtherMethods.length > 0 ? ofOtherMethods : table.all).map((one) => ({
    route: one,
    cost: cost(one),
  }));
  const route = costed.sort((left, right) => left.cost - right.cost)[0]?.route;
  return route && `${route.methods.join(",")} ${route.shown}`.trim();
}

function nearestName(name: string, candidates: string[]): string | undefined {
  if (candidates.length === 0) return undefined;
  const best = closest(name, candidates);
  const isClose = distance(name, best) <= Math.max(name.length, best.length) / 2;
  return isClose ? best : candidates.find((one) => one.length > 2 && (one.includes(name) || name.includes(one)));
}
