// From a call to the HTTP requests that it sends, through client objects and the project's own wrappers.
import type { Relay, Request, Sending } from "../../syntax/layers/form.ts";
import { constantOf, HOLE, spell } from "./constants.ts";
import { valuesKey } from "./keys.ts";
import type { Keys, TreeFacts } from "./tree-facts.ts";

export interface SentRequest {
  /** Undefined when it cannot be told. */
  method?: string;
  url: string;
  isSure: boolean;
}

/** Where a call is, and what the function around it was given. */
interface Frame {
  tree: TreeFacts;
  keys: Keys;
  path: string;
  args: readonly string[];
  /** From the options that a caller further out gave. `GET` if it gave none; undefined if that cannot be told. */
  method?: string;
  depth: number;
}

const DEEPEST = 3;
const MOST_WRAPPED = 4;

export function requestsOf(tree: TreeFacts, path: string, sending: Sending, keys: Keys): Promise<SentRequest[]> {
  return sent(sending, { tree, keys, path, args: [], depth: 0 });
}

async function sent(sending: Sending, frame: Frame): Promise<SentRequest[]> {
  if ("callee" in sending) return relayed(sending, frame);
  const wrapped = sending.relay ? await relayed(sending.relay, frame) : [];
  return wrapped.length > 0 ? wrapped : direct(sending, frame);
}

function methodIn(spelled: string | undefined): string | undefined {
  return spelled !== undefined && /^[a-z]+$/i.test(spelled) ? spelled.toUpperCase() : undefined;
}

async function direct(request: Request, { tree, keys, path, args, method: outer }: Frame): Promise<SentRequest[]> {
  const [name] = request.client ?? [];
  const isNamed = !request.isSure && typeof name === "object" && name !== null && "packed" in name;
  const client = isNamed ? await constantOf(tree, path, name, keys) : undefined;
  const isSure = request.isSure || client?.isClient === true;
  if (!isSure && !request.isNamedSo) return [];
  const url = await spell(tree, path, request.url, keys, args);
  const base = request.client && !/^\w+:\/\//.test(url) ? await spell(tree, path, request.client, keys) : undefined;
  if (!isSure && !url.includes("/")) return [];
  const method = methodIn(request.method && (await spell(tree, path, request.method, keys, args))) ?? outer;
  const isWhole = base === undefined || (base === HOLE && url.startsWith(HOLE));
  return [{ method, url: isWhole ? url : `${base.replace(/\/$/, "")}/${url.replace(/^\//, "")}`, isSure }];
}

async function relayed({ callee, args: given, method }: Relay, frame: Frame): Promise<SentRequest[]> {
  const { tree, keys, path, depth } = frame;
  const target = depth < DEEPEST ? await tree.targetOf(path, callee, keys) : undefined;
  if (!target) return [];
  keys.add(valuesKey(target.path));
  const wrappers = ((await tree.of(target.path))?.wrappers ?? []).filter(
    ({ place, field }) => place === target.name && field === target.field,
  );
  if (wrappers.length === 0) return [];
  const args: string[] = [];
  for (const text of given) args.push(await spell(tree, path, text, keys, frame.args));
  const named = methodIn(method && (await spell(tree, path, method, keys, frame.args)));
  const inner = { ...frame, path: target.path, args, method: named ?? frame.method, depth: depth + 1 };
  if (depth === 0 && given.length === 1 && !method) inner.method = "GET";
  const requests: SentRequest[] = [];
  for (const { sending } of wrappers.slice(0, MOST_WRAPPED)) requests.push(...(await sent(sending, inner)));
  return requests;
}
