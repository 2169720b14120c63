// What an answer about some names may have missed.
import type { UnresolvedUse } from "../../graph/unresolved.ts";
import { addressOf } from "../../model/code.ts";
import { cut, type Paging, pageOf } from "../../model/paging.ts";
import { sourceReaderOf } from "../../syntax/readers.ts";
import type { Code } from "../position.ts";
import type { BlindSpots, UnresolvedSite } from "./answers.ts";
import { gapsIn } from "./gaps.ts";
import { lineReader } from "./source-lines.ts";

export async function describeUnresolved(code: Code, uses: readonly UnresolvedUse[]): Promise<UnresolvedSite[]> {
  const lineAt = lineReader(code);
  const sites: UnresolvedSite[] = [];
  for (const { from, name, line, status } of uses)
    sites.push({ name, address: addressOf(from), path: from.path, line, status, text: await lineAt(from.path, line) });
  return sites;
}

/** The source files that were not parsed all through, and hold one of `names` as a word. */
async function unparsedWith(code: Code, names: readonly string[]): Promise<BlindSpots["unparsed"]> {
  if (names.length === 0) return [];
  const { trees, contents } = code.snapshot;
  const wanted = new Set(names.map((name) => name.replace(/^#/, "")));
  const found: BlindSpots["unparsed"] = [];
  for (const { path, detail } of await gapsIn(code, await trees.list(code.tree))) {
    const entry = await trees.entry(code.tree, path);
    if (!entry || !sourceReaderOf(path)) continue;
    // A large file that is not recorded is not sent with a query, so it may hold anything.
    if (!(await contents.sizes([entry.hash])).has(entry.hash)) found.push({ path, reason: `${detail}; not searched` });
    else if (holdsWord(await contents.read(entry), wanted)) found.push({ path, reason: detail });
  }
  return found;
}

/** Without its zero bytes, UTF-16 text spells ASCII names as UTF-8 does. */
function holdsWord(bytes: Uint8Array, words: ReadonlySet<string>): boolean {
  const text = new TextDecoder().decode(bytes).replaceAll("\0", "");
  for (const [word] of text.matchAll(/[\p{ID_Continue}$]+/gu)) if (words.has(word)) return true;
  return false;
}

/** `total` is the length of the answer's main list, with which the unresolved uses are paged. */
export async function blindSpotsOf(
  code: Code,
  { names, unresolved }: { names: readonly string[]; unresolved: readonly UnresolvedUse[] },
  paging: Paging,
  total: number,
): Promise<BlindSpots> {
  return {
    unresolved: { total: unresolved.length, uses: await describeUnresolved(code, cut(unresolved, paging)) },
    unparsed: await unparsedWith(code, names),
    page: pageOf(paging, total, unresolved.length),
  };
}
