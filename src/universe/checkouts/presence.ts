// Telling whether a tree has the changes that some revisions made.
import { mergeFile } from "../../merge/merge-file.ts";
import { groupBy } from "../../model/collections.ts";
import { type Entry, type FileChange, isRegular, sameEntry } from "../../model/files.ts";
import type { Snapshot } from "../snapshot.ts";
import type { Work } from "./tracked.ts";

/** What a tree has of one change. One that is `reworked` was made, and then changed further by hand. */
export type Presence = { extent: "whole" | "reworked" | "none" } | { extent: "part"; part: FileChange };

export type Presences = ReadonlyMap<FileChange, Presence>;

export const isAllThere = (presence: Presence | undefined): boolean =>
  presence?.extent === "whole" || presence?.extent === "reworked";

/** Makes a change to `onto`. Where they conflict, `prefer` says which text stays: "theirs" is the change's. */
export async function applied(
  { contents }: Snapshot,
  { path, before, after }: FileChange,
  onto: Entry | undefined,
  prefer: "ours" | "theirs",
): Promise<{ entry?: Entry; isClean: boolean }> {
  if (sameEntry(onto, before) || sameEntry(onto, after)) return { entry: after, isClean: true };
  if (!isRegular(before) || !isRegular(after) || !isRegular(onto))
    return { entry: prefer === "ours" ? onto : after, isClean: false };
  let isClean = true;
  const [base, ours, theirs] = [await contents.read(before), await contents.read(onto), await contents.read(after)];
  const settle = (): typeof prefer => {
    isClean = false;
    return prefer;
  };
  const { bytes } = await mergeFile({ path, base, ours, theirs, prefer: settle });
  return { entry: contents.draft(bytes, onto.kind === before.kind ? after.kind : onto.kind), isClean };
}

/**
 * Takes the changes back out of the tree, newest first, so that one which a later revision wrote over still counts as
 * there. `works` are oldest first.
 */
export async function presencesIn(snapshot: Snapshot, works: readonly Work[], tree: string): Promise<Presences> {
  const presences = new Map<FileChange, Presence>();
  const all = works.flatMap(({ changes }) => changes);
  for (const [path, changes] of groupBy(all, (change) => change.path)) {
    let current = await snapshot.trees.entry(tree, path);
    for (let change = changes.pop(); change; change = changes.pop()) {
      const isOlder = !sameEntry(current, change.after) && changes.some(({ before }) => sameEntry(before, current));
      const { presence, without } = isOlder ? absent(current) : await takenOut(snapshot, change, current);
      presences.set(change, presence);
      current = without;
    }
  }
  return presences;
}

interface Finding {
  presence: Presence;
  /** The file without the change. */
  without?: Entry;
}

const absent = (without: Entry | undefined): Finding => ({ presence: { extent: "none" }, without });

async function takenOut(snapshot: Snapshot, change: FileChange, current: Entry | undefined): Promise<Finding> {
  const { path, before, after } = change;
  if (sameEntry(current, after)) return { presence: { extent: "whole" }, without: before };
  if (sameEntry(current, before) || !isRegular(current) || !isRegular(after)) return absent(current);
  if (!(await snapshot.contents.sizes([current.hash])).has(current.hash)) return absent(current);
  const inverse = { path, before: after, after: before };
  const forward = await applied(snapshot, change, current, "ours");
  const backward = await applied(snapshot, inverse, current, "ours");
  if (forward.isClean && sameEntry(forward.entry, current)) {
    return { presence: { extent: "whole" }, without: (await applied(snapshot, inverse, current, "theirs")).entry };
  }
  if (!forward.isClean && sameEntry(forward.entry, current) && (await keepsMostOf(snapshot, change, current))) {
    return { presence: { extent: "reworked" }, without: (await applied(snapshot, inverse, current, "theirs")).entry };
  }
  if (sameEntry(backward.entry, current)) return absent(current);
  return {
    presence: { extent: "part", part: { path, before: backward.entry, after: current } },
    without: backward.entry,
  };
}

/** Whether at least half of the pairs of words that a change brought are in `current`. */
async function keepsMostOf({ contents }: Snapshot, { before, after }: FileChange, current: Entry): Promise<boolean> {
  const pairsIn = async (entry: Entry | undefined): Promise<Map<string, unknown[]>> => {
    const text = Buffer.from(await contents.read(entry)).toString("latin1");
    const words = text.match(/\w+|[^\w\s]+/g) ?? [];
    return groupBy(words.keys(), (at) => `${words[at]} ${words[at + 1]}`);
  };
  const [old, fresh, now] = [await pairsIn(before), await pairsIn(after), await pairsIn(current)];
  const hasMore = (pairs: typeof old, pair: string): boolean =>
    (pairs.get(pair)?.length ?? 0) > (old.get(pair)?.length ?? 0);
  const brought = [...fresh.keys()].filter((pair) => hasMore(fresh, pair));
  return brought.length > 0 && brought.filter((pair) => hasMore(now, pair)).length * 2 >= brought.length;
}
