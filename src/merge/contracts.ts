import { posix } from "node:path";
import type { Site } from "../graph/resolve/sites.ts";
import type { View } from "../graph/view.ts";
import { addressOf, leafOf, type Place } from "../model/code.ts";
import { unique } from "../model/collections.ts";
import type { Document } from "../syntax/document.ts";
import type { ContractRules } from "../syntax/merge-rules.ts";
import { sourceReaderOf } from "../syntax/readers.ts";
import { affectedFiles, callersOfNewGenerators } from "./affected-files.ts";
import { breachOf, type UseAt } from "./breaches.ts";
import { unsatisfiedInterfaces } from "./implicit-interfaces.ts";
import { orphanedOverrides } from "./overrides.ts";
import { leadOf, type Uses, usesIn } from "./uses.ts";
import { otherSide, SIDES, type Side } from "./versions.ts";

export { carryRenames } from "./carry-renames.ts";

export interface MergeSide {
  view: View;
  /** The paths it changed since the base. */
  paths: readonly string[];
}

export interface BrokenContract {
  user: Place;
  line: number;
  /** For a name from outside the tree, that name in the user's file. */
  target: Place;
  /** The side that holds the use. */
  side: Side;
  /** A sentence naming both symbols. */
  reason: string;
}

export type BrokenUse = Omit<BrokenContract, "side">;
type Sides = Record<Side, MergeSide> & { merged: View };

/** The uses that resolved and fitted on their own side, and no longer do in the merged tree. */
export async function brokenContracts(sides: Sides): Promise<BrokenContract[]> {
  const small = sides.ours.paths.length <= sides.theirs.paths.length ? "ours" : "theirs";
  const [{ paths }, large] = [sides[small], sides[otherSide(small)]];
  if (paths.length === 0) return [];
  const inLarge = new Set(large.paths);
  const affected = (await affectedFiles(large.view, sides.merged, paths)).filter((path) => inLarge.has(path));
  affected.push(...(await callersOfNewGenerators(large.view, sides.merged, paths, inLarge)));
  const broken: BrokenContract[] = [];
  for (const path of unique([...paths, ...affected])) {
    const uses = await usesIn(sides.merged, path);
    if (!uses) continue;
    const own = { ours: await usesIn(sides.ours.view, path), theirs: await usesIn(sides.theirs.view, path) };
    broken.push(...(await brokenInFile(uses, own)));
  }
  for (const side of SIDES) {
    const promises = await brokenPromises(sides[side], sides[otherSide(side)], sides.merged);
    broken.push(...promises.map((use) => ({ ...use, side })));
  }
  return [...broken, ...(await clashes(sides, small))];
}

/** What `other` broke of the ties that `side` has made without naming their targets. */
export async function brokenPromises(side: MergeSide, other: MergeSide, merged: View): Promise<BrokenUse[]> {
  return [...(await unsatisfiedInterfaces(side, other, merged)), ...(await orphanedOverrides(side, other, merged))];
}

/** Within one change: the uses that resolved and fitted in `before`, and in `after` still stand but no longer do. */
export async function brokenUses(before: View, after: View, paths: readonly string[]): Promise<BrokenUse[]> {
  const files = await affectedFiles(before, after, paths);
  for (const path of paths) {
    const [old, fresh] = [await before.document(path), await after.document(path)];
    if (old && fresh && offerOf(old) !== offerOf(fresh)) files.push(path);
  }
  const broken: BrokenUse[] = [];
  for (const path of unique(files)) {
    const [old, uses] = [await usesIn(before, path), await usesIn(after, path)];
    if (!old || !uses) continue;
    const rules = await rulesOf(uses.document);
    for (const site of uses.sites) {
      const original = old.counterpartOf(site, uses);
      const breach = original && (await breachOf({ site: original, uses: old }, { site, uses }, rules));
      if (breach) broken.push(describe(site, original, breach));
    }
  }
  return tidied(broken);
}

/** What a file's own code can depend on. An edit inside bodies leaves it as it was, and so needs no resolving. */
function offerOf({ text, outline }: Document): string {
  const symbols = outline.symbols.map(({ qualifiedName, signatureHash }) => `${qualifiedName} ${signatureHash}`);
  return [...outline.imports.map(({ start, end }) => text.slice(start, end)), ...symbols].join("\n");
}

async function rulesOf({ reader }: Document): Promise<ContractRules> {
  return (await reader.language.merging()).contracts;
}

/** The same for the sites of one merged file, given those that the file has on each side. */
export async function brokenInFile(uses: Uses, own: Record<Side, Uses | undefined>): Promise<BrokenContract[]> {
  const rules = await rulesOf(uses.document);
  const broken: BrokenContract[] = [];
  for (const site of uses.sites) {
    const originalsBy = (method: "counterpartOf" | "lookalikeOf"): (UseAt & { side: Side })[] =>
      SIDES.flatMap((side) => {
        const original = own[side]?.[method](site, uses);
        return original && own[side] ? [{ side, site: original, uses: own[side] }] : [];
      });
    const counterparts = originalsBy("counterpartOf");
    const originals = counterparts.length > 0 ? counterparts : originalsBy("lookalikeOf");
    const orphaned = originals.length === 0 ? orphanOf(site, uses, own) : undefined;
    if (orphaned) broken.push({ ...describe(site, site, "is no longer declared"), side: orphaned });
    const breaches = await Promise.all(originals.map((original) => breachOf(original, { site, uses }, rules)));
    // A use that either side already had in this state, sound or not, is none of the merge's doing.
    const [original, breach] = [originals[0], breaches[0]];
    if (original && breach && breaches.every(Boolean))
      broken.push({ ...describe(site, original.site, breach), side: original.side });
  }
  return tidied(broken);
}

/** The side on which a name that is now unbound was a local variable, and so no site at all. */
function orphanOf(site: Site, uses: Uses, own: Record<Side, Uses | undefined>): Side | undefined {
  const isUnbound = ({ status }: Site): boolean => status === "missing" || status === "unknown";
  if (!isUnbound(site) || /[^.]\.\s*$|^\.$/.test(leadOf(site, uses.document))) return undefined;
  const wasUnbound = SIDES.some((side) =>
    own[side]?.sites.some(
      (each) => each.text === site.text && isUnbound(each) && own[side]?.document.text[each.start - 1] !== ".",
    ),
  );
  return wasUnbound ? undefined : SIDES.find((side) => own[side]?.document.text.includes(uses.lineOf(site)));
}

function describe(site: Site, original: Site, breach: string): BrokenUse {
  const target = original.target ?? { path: site.from.path, name: site.text };
  const field = original.viaField ? `${site.text} of ` : "";
  const name = original.target ? field + addressOf(target) : site.text;
  return { user: site.from, line: site.line, target, reason: `${addressOf(site.from)} uses ${name}, which ${breach}` };
}

/** One report for each user and target, and none for an import whose name a symbol is reported to use. */
function tidied<Broken extends BrokenUse>(broken: readonly Broken[]): Broken[] {
  const keyOf = (user: Place, target: Place): string => `${addressOf(user)}\n${addressOf(target)}`;
  const seen = new Set<string>();
  const usersFirst = broken.toSorted((left, right) => Number(left.user.name === "") - Number(right.user.name === ""));
  return usersFirst.filter(({ user, target }) => {
    const isNew = !seen.has(keyOf(user, target));
    seen.add(keyOf(user, target)).add(keyOf({ ...user, name: "" }, target));
    return isNew;
  });
}

/** The names that the sides each declared, in two files of a folder that is one module. */
async function clashes(sides: Sides, side: Side): Promise<BrokenContract[]> {
  const { merged } = sides;
  const paths = sides[side].paths.filter((path) => sourceReaderOf(path)?.language.folderIsModule);
  const known = new Set((await sides[otherSide(side)].view.symbolsIn(paths)).map(addressOf));
  const broken: BrokenContract[] = [];
  for (const { path, name, startLine } of await merged.symbolsIn(paths)) {
    const user = { path, name };
    if (known.has(addressOf(user))) continue;
    for (const twin of await merged.symbolsWithLeaf(leafOf(name))) {
      const target = { path: twin.path, name: twin.name };
      if (twin.name !== name || twin.path === path || posix.dirname(twin.path) !== posix.dirname(path)) continue;
      if ((await sides[side].view.symbolsAt([target])).length > 0) continue;
      const [one, other] = [await merged.document(path), await merged.document(twin.path)];
      if (!one || one.reader.language !== other?.reader.language) continue;
      if (!(await rulesOf(one)).clashes?.(name, [one, other])) continue;
      const reason = `${addressOf(user)} declares the same name as ${addressOf(target)}`;
      broken.push({ user, line: startLine, target, side, reason });
    }
  }
  return broken;
}
