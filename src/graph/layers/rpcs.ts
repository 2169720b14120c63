// Links a stub's calls to their RPCs, an RPC to its handlers and back, and each to the messages that it names.
import type { Place } from "../../model/code.ts";
import { pack } from "../../syntax/facts/packing.ts";
import type { LayerUse, Name, Rpc, Server } from "../../syntax/layers/form.ts";
import { TOPICS } from "./keys.ts";
import { type LayerLink, linksTo } from "./links.ts";
import { isInTests, nearestTo } from "./nearness.ts";
import { placeOf } from "./offers.ts";
import type { Keys, TreeFacts } from "./tree-facts.ts";

/** Generators respell `SayHello` as `sayHello`, `say_hello` and `SayHelloAsync`. */
function isSameMethod(left: string, right: string): boolean {
  const plain = (name: string): string => name.replace(/Async$|_/g, "").toLowerCase();
  return plain(left) === plain(right);
}

export async function linkRpc(tree: TreeFacts, path: string, use: LayerUse & Rpc, keys: Keys): Promise<LayerLink[]> {
  const files = await tree.offering(TOPICS.service(use.service), keys);
  if (use.type !== "rpc-declared") {
    const declared = files.flatMap(([file, { rpcs }]) =>
      rpcs
        .filter(({ service, method }) => service === use.service && isSameMethod(method, use.method))
        .map(({ place }) => ({ path: file, name: place })),
    );
    return linksTo(nearestTo(path, declared), use.type === "rpc-call" ? "uses_api" : "references");
  }
  const handlers: Place[] = [];
  for (const [file, { servers }] of files) {
    for (const server of servers.filter(({ service }) => service === use.service)) {
      const handler = (await isInTests(file)) ? undefined : await handlerOf(tree, file, server, use.method, keys);
      if (handler) handlers.push(handler);
    }
  }
  return linksTo(handlers, "uses_api");
}

async function handlerOf(
  tree: TreeFacts,
  path: string,
  server: Server,
  method: string,
  keys: Keys,
): Promise<Place | undefined> {
  const [, holder] = server.handlers.find(([name]) => isSameMethod(name, method)) ?? [];
  if (holder !== undefined) return placeOf(tree, path, holder, keys);
  const place = server.type === undefined ? undefined : await placeOf(tree, path, memberOf(server.type, method), keys);
  // An inherited one is the generator's, which only says that it is not implemented.
  return place?.name === `${server.type}.${method}` ? place : undefined;
}

function memberOf(type: string, name: string): Name {
  const of = { op: "instance", of: { op: "name", name: type } } as const;
  return { packed: pack([{ op: "reference", role: "references", expr: { op: "member", of, name }, lines: [] }]) };
}

export async function linkMessage(tree: TreeFacts, path: string, message: string, keys: Keys): Promise<LayerLink[]> {
  const declared = (await tree.offering(TOPICS.message(message), keys)).flatMap(([file, { messages }]) =>
    messages.filter(({ name }) => name === message).map(({ place }) => ({ path: file, name: place })),
  );
  return linksTo(nearestTo(path, declared), "uses_type");
}
