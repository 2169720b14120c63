import { type Site, sitesIn } from "../graph/resolve/sites.ts";
import type { View } from "../graph/view.ts";
import { groupBy } from "../model/collections.ts";
import { linesOf } from "../model/text.ts";
import type { Document } from "../syntax/document.ts";
import type { Use } from "../syntax/facts/builder.ts";
import type { OutlineSymbol } from "../syntax/outline.ts";
import { withoutNumbers } from "./match-symbols.ts";

/** The sites of one file in one view. */
export interface Uses {
  view: View;
  document: Document;
  sites: Site[];
  lineOf(site: Site): string;
  /** The site here that was written as `site` of `other` was: the same name in the same symbol, on a like line. */
  counterpartOf(site: Site, other: Uses): Site | undefined;
  /** Failing a counterpart, as in a line that two sides merged or a symbol that one renamed. */
  lookalikeOf(site: Site, other: Uses): Site | undefined;
}

export async function usesIn(view: View, path: string, written?: readonly Use[]): Promise<Uses | undefined> {
  const document = await view.document(path);
  if (!document) return undefined;
  const sites = await sitesIn(view, path, written);
  const lines = linesOf(document.text);
  const lineOf = ({ line }: Site): string => lines[line - 1]?.trim() ?? "";
  const byText = groupBy(sites, ({ text }) => text);
  const ownerOf = ({ from }: Site): string => withoutNumbers(from.name);
  const isAlike = (one: Site, other: Site): boolean =>
    one.inImport === other.inImport && JSON.stringify(one.call?.arguments) === JSON.stringify(other.call?.arguments);
  const find = (site: Site, test: (candidate: Site) => boolean): Site | undefined =>
    byText.get(site.text)?.find((candidate) => test(candidate) && isAlike(candidate, site));
  const qualifierOf = ({ qualifier }: Site, { text }: Document): string | undefined =>
    qualifier && text.slice(qualifier.start, qualifier.end);
  return {
    view,
    document,
    sites,
    lineOf,
    counterpartOf: (site, other) =>
      find(
        site,
        (each) =>
          ownerOf(each) === ownerOf(site) &&
          lineOf(each) === other.lineOf(site) &&
          leadOf(each, document) === leadOf(site, other.document),
      ),
    lookalikeOf: (site, other) =>
      find(
        site,
        (each) => lineOf(each) === other.lineOf(site) && leadOf(each, document) === leadOf(site, other.document),
      ) ??
      find(
        site,
        (each) => ownerOf(each) === ownerOf(site) && qualifierOf(each, document) === qualifierOf(site, other.document),
      ),
  };
}

export function symbolNamed(
  symbols: readonly OutlineSymbol[] | undefined,
  name: string | undefined,
): OutlineSymbol | undefined {
  return symbols?.find(({ qualifiedName }) => qualifiedName === name);
}

/** What precedes a site on its line, indentation aside. */
export function leadOf({ start }: Site, { text }: Document): string {
  let from = start;
  while (from > 0 && text[from - 1] !== "\n" && text[from - 1] !== "\r") from--;
  return text.slice(from, start).trimStart();
}
