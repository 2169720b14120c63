// What an answer about some names may have missed.
import { nameOf, namesUsableIn, type UnresolvedUse } from "../../graph/unresolved.ts";
import { addressOf, type Place } from "../../model/code.ts";
import { remember, unique } from "../../model/collections.ts";
import type { FileEntry } from "../../model/files.ts";
import { cut, type Paging, pageOf } from "../../model/paging.ts";
import { wordListAt } from "../../store/word-lists.ts";
import { sourceReaderOf } from "../../syntax/readers.ts";
import type { Code } from "../position.ts";
import type { BlindSpots, UnresolvedSite } from "./answers.ts";
import { flawedFiles, flawOf } from "./gaps.ts";
import { lineReader } from "./source-lines.ts";

export async function describeUnresolved(code: Code, uses: readonly UnresolvedUse[]): Promise<UnresolvedSite[]> {
  const lineAt = lineReader(code);
  const sites: UnresolvedSite[] = [];
  for (const { from, name, line, status } of uses)
    sites.push({ name, address: addressOf(from), path: from.path, line, status, text: await lineAt(from.path, line) });
  return sites;
}

/** What a flawed file's words are cached under, beside the lists of `search`. */
const AS_WRITTEN = "as written";

/** Each distinct word once. Undefined for a large file that is not recorded, which is not sent with a query. */
async function searchableText({ snapshot }: Code, entry: FileEntry): Promise<string | undefined> {
  const key = { content: entry.hash, reader: AS_WRITTEN };
  const known = await wordListAt(snapshot.db, key);
  if (known !== undefined || !(await snapshot.contents.sizes([entry.hash])).has(entry.hash)) return known;
  // Without its zero bytes, UTF-16 text spells ASCII names as UTF-8 does.
  const text = new TextDecoder().decode(await snapshot.contents.read(entry)).replaceAll("\0", "");
  const words = unique(text.match(/\p{ID_Continue}+/gu) ?? []).join(" ");
  snapshot.draft.wordLists.push({ ...key, words });
  return words;
}

/** Matches any of `names` as a whole word. Signs are dropped, since languages differ on which are part of a name. */
function patternOf(names: ReadonlySet<string>): RegExp {
  const words = [...names].flatMap((name) => /\p{ID_Continue}+/u.exec(name)?.[0] ?? []);
  return new RegExp(`(?<!\\w)(?:${words.join("|") || "(?!)"})(?!\\w)`);
}

/** The source files that were not parsed all through, and are among `files` or hold a name of `sought`. */
async function unparsedWith(
  code: Code,
  sought: readonly Place[],
  files: ReadonlySet<string>,
): Promise<BlindSpots["unparsed"]> {
  if (sought.length + files.size === 0) return [];
  // A table or a variable can be named in a string of any language.
  const anywhere = sought.some(({ path }) => sourceReaderOf(path)?.language.isData) && new Set(sought.map(nameOf));
  const usableIn = anywhere ? () => anywhere : namesUsableIn(sought);
  const patterns = new Map<ReadonlySet<string>, RegExp>();
  const found: BlindSpots["unparsed"] = [];
  for (const file of await flawedFiles(code, (path) => files.has(path) || usableIn(path).size > 0)) {
    const [text, names] = [await searchableText(code, file), usableIn(file.path)];
    const mayMatter =
      files.has(file.path) || text === undefined || remember(patterns, names, () => patternOf(names)).test(text);
    if (!mayMatter) continue;
    const { detail } = await flawOf(code, file);
    found.push({ path: file.path, reason: text === undefined ? `${detail}; not searched` : detail });
  }
  return found;
}

/** `total` is the length of the answer's main list, with which the unresolved uses are paged. */
export async function blindSpotsOf(
  code: Code,
  {
    sought,
    unresolved,
    files,
  }: { sought: readonly Place[]; unresolved: readonly UnresolvedUse[]; files?: readonly string[] },
  paging: Paging,
  total: number,
): Promise<BlindSpots> {
  return {
    unresolved: { total: unresolved.length, uses: await describeUnresolved(code, cut(unresolved, paging)) },
    unparsed: await unparsedWith(code, sought, new Set(files)),
    page: pageOf(paging, total, unresolved.length),
  };
}
