// Takes each use of another layer to the places that it leads to.
import { addressOf, type Place } from "../../model/code.ts";
import { groupBy, once, remember } from "../../model/collections.ts";
import type { FileResolution, IndexedEdge } from "../../model/index-tables.ts";
import type { LayerUse } from "../../syntax/layers/form.ts";
import { ANY_LAYER_KEY, holderKey, readerKey, TOPICS } from "./keys.ts";
import { type LayerLink, linksTo } from "./links.ts";
import { isInTests, nearestTo } from "./nearness.ts";
import { offersOf } from "./offers.ts";
import { linkQuery } from "./queries.ts";
import { requestsOf } from "./requests.ts";
import { destinationOf, matchRoutes, RouteSet } from "./route-matching.ts";
import { type FullRoute, routeTable } from "./route-table.ts";
import { linkMessage, linkRpc } from "./rpcs.ts";
import { schemaOf } from "./schema.ts";
import type { Keys, TreeFacts } from "./tree-facts.ts";

export class Linker {
  readonly tree: TreeFacts;
  readonly routes = once(() => routeTable(this.tree));
  readonly schema = once(() => schemaOf(this.tree));

  constructor(tree: TreeFacts) {
    this.tree = tree;
  }

  /** `resolution` with the edges across layers from the same places, and the keys behind them. */
  async extend(resolution: FileResolution): Promise<FileResolution> {
    const { path, names } = resolution;
    const facts = await this.tree.of(path);
    if (!facts) return resolution;
    const keys: Keys = new Set([...resolution.keys, ANY_LAYER_KEY]);
    if (names === "all") for (const topic of (await offersOf(this.tree, path, keys)).keys()) keys.add(holderKey(topic));
    const wanted = names === "all" ? undefined : new Set(names);
    const found: (LayerLink & { use: LayerUse })[] = [];
    for (const use of facts.uses.filter(({ place }) => wanted?.has(place) ?? true)) {
      for (const link of await this.linksOf(path, use, keys)) found.push({ ...link, use });
    }
    return { path, names, edges: [...resolution.edges, ...edgesOf(path, found)], keys: [...keys] };
  }

  /** The routes that code at `path` can reach: a test's own serve only that file. */
  async routesFor(path: string): Promise<RouteSet> {
    const { served, ofTests } = await this.routesByUse();
    const own = ofTests.get(path);
    return own ? remember(this.testRoutes, path, () => new RouteSet([...served.all, ...own])) : served;
  }

  private readonly testRoutes = new Map<string, RouteSet>();

  private readonly routesByUse = once(async () => {
    const [served, ofTests]: [FullRoute[], FullRoute[]] = [[], []];
    for (const route of await this.routes()) ((await isInTests(route.handler.path)) ? ofTests : served).push(route);
    return { served: new RouteSet(served), ofTests: groupBy(ofTests, ({ handler }) => handler.path) };
  });

  private async linksOf(path: string, use: LayerUse, keys: Keys): Promise<LayerLink[]> {
    switch (use.type) {
      case "request":
        return this.linkRequest(path, use, keys);
      case "query":
        keys.add(readerKey(TOPICS.schema));
        return (await linkQuery(this.tree, await this.schema(), path, use, keys)).links;
      case "env":
        return (await this.settingsOf(use.variable, keys)).map((to) => ({ to, kind: "uses_env", isExact: true }));
      case "env-write":
        return [];
      case "message":
        return linkMessage(this.tree, path, use.message, keys);
      default:
        return linkRpc(this.tree, path, use, keys);
    }
  }

  async settingsOf(variable: string, keys: Keys): Promise<Place[]> {
    return (await this.tree.offering(TOPICS.variable(variable), keys)).flatMap(([path, { settings }]) =>
      settings.filter((setting) => setting.variable === variable).map(({ place }) => ({ path, name: place })),
    );
  }

  private async linkRequest(
    path: string,
    { sending }: LayerUse & { type: "request" },
    keys: Keys,
  ): Promise<LayerLink[]> {
    const links: LayerLink[] = [];
    for (const { url, method, isSure } of await requestsOf(this.tree, path, sending, keys)) {
      const destination = destinationOf(url);
      // A test that needs just any request makes one for the root.
      if (!destination || (destination.segments.length === 0 && (await isInTests(path)))) continue;
      keys.add(readerKey(TOPICS.routes));
      const { routes, isExact } = matchRoutes(await this.routesFor(path), destination, method);
      const handlers = routes.map(({ handler }) => handler);
      // Where several programs serve one path, a request most often goes to the one beside it.
      const nearest = method === undefined ? handlers : nearestTo(path, handlers);
      links.push(...linksTo(nearest, "uses_api", isExact && isSure && nearest.length === handlers.length));
    }
    return links;
  }
}

function edgesOf(path: string, links: readonly (LayerLink & { use: LayerUse })[]): IndexedEdge[] {
  const outward = links.filter(({ to, use }) => to.path !== path || to.name !== use.place);
  return [...groupBy(outward, ({ use, kind, to }) => `${use.place}\0${kind}\0${addressOf(to)}`).values()].flatMap(
    (group): IndexedEdge[] => {
      const [first] = group;
      if (!first) return [];
      const lines = [...new Set(group.map(({ use, below = 0 }) => use.line + below))].sort((a, b) => a - b);
      const confidence = group.some(({ isExact }) => isExact) ? "exact" : "likely";
      const from = { path, name: first.use.place };
      return [{ from, to: first.to, kind: first.kind, confidence, lines, dispatches: false }];
    },
  );
}
