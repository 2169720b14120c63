import { type Site, sitesIn } from "../../graph/resolve/sites.ts";
import { type View, withTexts } from "../../graph/view.ts";
import { addressOf, type Place } from "../../model/code.ts";
import { unique } from "../../model/collections.ts";
import { newSyntaxErrors } from "../../syntax/new-errors.ts";
import { plainName, type Refactoring, type Workbench } from "./workbench.ts";

/**
 * Resolves the result again, and refuses it unless every name that was certain still means what it did. This one
 * check finds captures, shadowing and lost imports in every language, at the price of resolving each file twice.
 */
export async function verify(
  bench: Workbench,
  { texts, relocated }: Refactoring,
  alsoIn: readonly string[],
  hint: string,
): Promise<View> {
  for (const path of texts.keys()) {
    const [error] = newSyntaxErrors(await bench.view.document(path), await bench.current(path));
    if (error) throw bench.refusal(`${path} would not parse (line ${error.line}: ${error.message})`, hint);
  }
  const after = await withTexts(bench.view, texts);
  const moved = new Map(relocated.map(({ from, to }) => [addressOf(from), to]));
  const now = (place: Place): Place => moved.get(addressOf(place)) ?? place;
  const paths = unique([...texts.keys(), ...alsoIn]);
  const counts = new Map<string, number>();
  const count = (key: string, change: number): number => counts.set(key, (counts.get(key) ?? 0) + change).get(key) ?? 0;
  const sitesAfter: Site[] = [];
  for (const path of paths) sitesAfter.push(...(await sitesIn(after, path)));
  for (const site of sitesAfter) count(meaningOf(site, (place) => place) ?? "", 1);
  for (const path of paths) {
    for (const site of await bench.sitesIn(path)) {
      if (site.status === "missing") count(`missing ${site.text}`, 1);
      const meaning = site.confidence === "likely" ? undefined : meaningOf(site, now);
      if (meaning !== undefined && count(meaning, -1) < 0) {
        throw bench.refusal(`\`${site.text}\` at ${path}:${site.line} would no longer mean the same thing`, hint);
      }
    }
  }
  const lost = sitesAfter.find((site) => site.status === "missing" && count(`missing ${site.text}`, -1) < 0);
  if (lost) throw bench.refusal(`\`${lost.text}\` would be undefined in ${addressOf(lost.from)}`, hint);
  return after;
}

/** Undefined for imports and names of modules, which a refactoring adds and drops. */
function meaningOf({ from, target, status, text, inImport }: Site, now: (place: Place) => Place): string | undefined {
  const address = (place: Place): string => plainName(addressOf(now(place)));
  if (inImport) return undefined;
  if (status === "external") return `${address(from)} ${text}`;
  return target && target.name !== "" ? `${address(from)} ${address(target)}` : undefined;
}
