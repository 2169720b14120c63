// What one file offers to the others, with its names resolved. Comparing two versions shows which topics changed.
import { addressOf, type Place } from "../../model/code.ts";
import { groupBy, unique } from "../../model/collections.ts";
import type { Holder, LayerFacts, Mount, Router } from "../../syntax/layers/form.ts";
import { spell } from "./constants.ts";
import { TOPICS, topicsOf } from "./keys.ts";
import type { Keys, TreeFacts } from "./tree-facts.ts";

/** The id of a router that could not be traced. Whatever is on it has a prefix that is not known. */
export const UNTRACED = "?";

export interface PlacedRoute {
  router?: string;
  methods: string[];
  path: string;
  handler: Place;
}

export interface PlacedMount extends Omit<Mount, "child" | "parent" | "prefix"> {
  child: string;
  parent?: string;
  prefix: string;
}

export interface Routing {
  routes: PlacedRoute[];
  mounts: PlacedMount[];
}

export async function placeOf(tree: TreeFacts, path: string, holder: Holder, keys: Keys): Promise<Place | undefined> {
  if (typeof holder === "string") return { path, name: holder };
  const target = await tree.targetOf(path, holder, keys);
  return target && target.field === undefined ? { path: target.path, name: target.name } : undefined;
}

export function isParameter(router: string): boolean {
  return /\0-?\d+$/.test(router);
}

export async function routingOf(tree: TreeFacts, path: string, facts: LayerFacts, keys: Keys): Promise<Routing> {
  const idOf = async ({ of, slot = "" }: Router): Promise<string> => {
    const target = typeof of === "string" ? { path, name: of } : await tree.targetOf(path, of, keys);
    return target ? `${addressOf(target)}\0${"field" in target ? (target.field ?? "") : ""}\0${slot}` : UNTRACED;
  };
  const routing: Routing = { routes: [], mounts: [] };
  for (const { on, methods, path: text, handlers } of facts.routes) {
    let handler: Place | undefined;
    for (const holder of handlers) handler ??= await placeOf(tree, path, holder, keys);
    const router = on && (await idOf(on));
    if (handler) routing.routes.push({ router, methods, path: await spell(tree, path, text, keys), handler });
  }
  for (const mount of facts.mounts) {
    const [child, parent] = [await idOf(mount.child), mount.parent && (await idOf(mount.parent))];
    if (child !== UNTRACED && child !== parent)
      routing.mounts.push({ ...mount, child, parent, prefix: await spell(tree, path, mount.prefix, keys) });
  }
  return routing;
}

/** By topic, as text that is equal when the offers are. */
export async function offersOf(tree: TreeFacts, path: string, keys: Keys): Promise<Map<string, string>> {
  const facts = await tree.of(path);
  if (!facts) return new Map();
  const offers: [topic: string, offer: unknown][] = [
    [TOPICS.routes, await routingOf(tree, path, facts, keys)],
    [TOPICS.schema, facts.schema],
    ...facts.settings.map((one): [string, unknown] => [TOPICS.variable(one.variable), one]),
    ...facts.messages.map((one): [string, unknown] => [TOPICS.message(one.name), one]),
    ...[...facts.rpcs, ...facts.servers].map((one): [string, unknown] => [TOPICS.service(one.service), one]),
  ];
  const byTopic = groupBy(offers, ([topic]) => topic);
  return new Map(unique(topicsOf(facts)).map((topic) => [topic, JSON.stringify(byTopic.get(topic))]));
}
