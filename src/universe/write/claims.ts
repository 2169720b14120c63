// What a change touches, in the terms of leases and sightings.
import { otherTextChanged } from "../../merge/changes.ts";
import { groupBy } from "../../model/collections.ts";
import { enclosingSymbols } from "../../syntax/document.ts";
import { type Difference, type FileDifference, isBySymbol, type SymbolDifference } from "../difference.ts";
import { fileTarget, type Target } from "../identity.ts";
import type { Sighting } from "../sightings.ts";

/** What another agent's lease must not cover for this change to a symbol to go ahead. Layout is free to all. */
export async function claimsOfSymbol({ before, after }: Difference, change: SymbolDifference): Promise<Target[]> {
  if (change.op === "renumbered" || (change.op === "modified" && change.layoutOnly)) return [];
  const claims: Target[] = [];
  if (change.before) claims.push(await before.identities.targetOf(change.before.document, change.before.symbol));
  if (change.after) claims.push(await after.identities.targetOf(change.after.document, change.after.symbol));
  return claims;
}

/** A file's own claim, which only a lease on the whole file covers. */
export function claimsOfFile(file: FileDifference, symbols: readonly SymbolDifference[]): Target[] {
  const { before, after } = file.documents;
  const squeezed = (text = ""): string => text.replace(/\s+/g, "");
  const isLayout =
    before && after && symbols.every(({ layoutOnly }) => layoutOnly) && squeezed(before.text) === squeezed(after.text);
  const changed =
    !isBySymbol(file) || file.before?.kind !== file.after?.kind || (!isLayout && otherTextChanged(file.documents));
  return changed ? [fileTarget(file.path)] : [];
}

export async function claimsOf(difference: Difference): Promise<Target[]> {
  const byPath = groupBy(difference.symbols, ({ place }) => place.path);
  const ofSymbols = await Promise.all(difference.symbols.map((change) => claimsOfSymbol(difference, change)));
  return [...ofSymbols.flat(), ...difference.files.flatMap((file) => claimsOfFile(file, byPath.get(file.path) ?? []))];
}

/** The symbols that are somewhere else afterwards; their leases go with them. */
export function relocations({ after, symbols }: Difference): Promise<Target[]> {
  return Promise.all(
    symbols.flatMap((change) =>
      change.before && change.after && change.op !== "modified"
        ? [after.identities.targetOf(change.after.document, change.after.symbol)]
        : [],
    ),
  );
}

/**
 * The versions that the author of a change now knows. Of a class whose method it changed, and of anything that cosm
 * changed for it, it knows the new version only if it knew the old.
 */
export async function sightingsAfter({ after, files, symbols }: Difference, isByHand: boolean): Promise<Sighting[]> {
  const oldVersions = new Map(
    files.map(({ path, documents }) => [
      path,
      new Map(documents.before?.outline.symbols.map((one) => [one.qualifiedName, one.version])),
    ]),
  );
  const sightings = new Map<string, Sighting>();
  for (const change of symbols) {
    if (!change.after) continue;
    const { document, symbol } = change.after;
    for (const outer of enclosingSymbols(document, symbol)) {
      const id = await after.identities.idIn(document, outer);
      if (!sightings.has(id))
        sightings.set(id, {
          id,
          version: outer.version,
          follows: oldVersions.get(document.path)?.get(outer.qualifiedName),
        });
    }
    sightings.set(change.id, {
      id: change.id,
      version: symbol.version,
      follows: isByHand ? undefined : change.before?.symbol.version,
    });
  }
  return [...sightings.values()];
}
