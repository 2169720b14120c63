// What the parts of the contract share.
import { randomUUID } from "node:crypto";
import type { TestContext } from "vitest";
import type { Action, WriteRequest } from "../../universe/requests.ts";
import type { Universe } from "../../universe/universe.ts";
import { SHOP, taxOf } from "../repository.ts";

/** Has `record` fill an empty universe, and gives that universe by the route that is under test. */
export type Seed = (context: TestContext, record: (empty: Universe) => Promise<unknown>) => Promise<Universe>;

export const PATH = "shop/prices.py";
export const TAX = `${PATH}#tax`;
export const alice = { agent: "alice" };
export const bob = { agent: "bob" };
export const acting = (agent = "alice") => ({ agent, requestId: randomUUID() });

export const FILES = {
  ...SHOP,
  "test_shop.py": "from shop.checkout import pay\n\n\ndef test_pay():\n    assert pay([10]) == 11\n",
};

export function recording(given: Record<string, string | Uint8Array> = FILES) {
  return async (empty: Universe) => {
    const texts = Object.entries(given).map(([path, text]) => ({ path, bytes: Buffer.from(text) }));
    const hashes = await empty.storeContents({ files: texts });
    const files = texts.map(({ path }, at) => ({ path, kind: "file" as const, hash: hashes[at] }));
    await empty.create({ ...acting("owner"), name: "shop", trunk: "main", files });
  };
}

export function requestFor(action: Action, more: Partial<WriteRequest> = {}): WriteRequest {
  return { ...acting(), operation: action.type, intent: "Change it", action, ...more };
}

export const editOf = (symbol: string, source: string, more?: Partial<WriteRequest>) =>
  requestFor({ type: "edit", edits: [{ op: "edit", symbol, source }] }, more);

export const taxEdit = (divisor: number, more?: Partial<WriteRequest>) => editOf(TAX, taxOf(divisor), more);

export async function bytesAt(universe: Universe, path: string, at = "main") {
  const files = await universe.listFiles({ revision: await universe.revisionOf({ revision: at }) });
  const [bytes] = await universe.readContents({
    hashes: files.flatMap((file) => (file.path === path ? file.hash : [])),
  });
  return Buffer.from(bytes);
}

export const addresses = (items: readonly { address?: string }[]) => items.map(({ address }) => address);
