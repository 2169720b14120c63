// Where a type implements an interface just by having its methods, no site shows the promise.
import type { View } from "../graph/view.ts";
import { addressOf, type Place } from "../model/code.ts";
import { sourceReaderOf } from "../syntax/readers.ts";
import type { BrokenUse, MergeSide } from "./contracts.ts";

/** The new code of `side` that uses a type as an interface which `other` changed, and which it no longer satisfies. */
export async function unsatisfiedInterfaces(side: MergeSide, other: MergeSide, merged: View): Promise<BrokenUse[]> {
  const paths = other.paths.filter((path) => sourceReaderOf(path)?.language.folderIsModule);
  const interfaces = (await side.view.symbolsIn(paths)).filter(({ kind }) => kind === "Interface");
  if (interfaces.length === 0) return [];
  const promisesIn = async (view: View): Promise<{ from: Place; to: Place }[]> =>
    (await view.edgesTo(interfaces)).filter(({ kind }) => kind === "implements");
  const keyOf = ({ from, to }: { from: Place; to: Place }): string => `${addressOf(from)}\n${addressOf(to)}`;
  const kept = new Set((await promisesIn(merged)).map(keyOf));
  const broken: BrokenUse[] = [];
  for (const { from: type, to: target } of (await promisesIn(side.view)).filter((each) => !kept.has(keyOf(each)))) {
    if ((await merged.symbolsAt([type, target])).length < 2) continue;
    const needers = new Set((await usersOf(side.view, target)).map(addressOf));
    const suspects = (await usersOf(side.view, type)).filter((place) => needers.has(addressOf(place)));
    const known = new Set((await other.view.symbolsAt(suspects)).map((each) => addressOf(each) + each.version));
    const user = (await side.view.symbolsAt(suspects)).find(
      (each) => side.paths.includes(each.path) && !known.has(addressOf(each) + each.version),
    );
    if (!user) continue;
    const { path, name, startLine } = user;
    const reason = `${addressOf(user)} uses ${addressOf(type)} as ${addressOf(target)}, whose methods it no longer has`;
    broken.push({ user: { path, name }, line: startLine, target, reason });
  }
  return broken;
}

/** Those that name a type, and those that use them: a value may come from a constructor, and go to a parameter. */
async function usersOf(view: View, type: Place): Promise<Place[]> {
  const usersOfAny = async (places: readonly Place[]): Promise<Place[]> =>
    (await view.edgesTo(places))
      .filter(
        ({ kind, from }) => kind !== "implements" && kind !== "contains" && !from.name.startsWith(`${type.name}.`),
      )
      .map(({ from }) => from);
  const direct = await usersOfAny([type]);
  return [...direct, ...(await usersOfAny(direct))];
}
