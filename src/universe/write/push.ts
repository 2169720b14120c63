// What commits that git pushes must not do. Git has merged or rebased them by lines, and knows nothing of contracts.
import { brokenUses } from "../../merge/contracts.ts";
import { addressOf, leafOf } from "../../model/code.ts";
import { unique } from "../../model/collections.ts";
import { CosmError } from "../../model/errors.ts";
import type { Warning } from "../../model/shapes.ts";
import { plural } from "../../model/text.ts";
import { ancestors, divergence } from "../../store/ancestry.ts";
import { readRevision, type StoredRevision } from "../../store/revisions.ts";
import type { Difference } from "../difference.ts";
import { changesIn } from "../history/changes.ts";
import type { AdvanceRequest } from "../mirror/index.ts";
import { brokenUseWarning, checkFiles } from "./checks.ts";
import { assertUnbroken, brokenIn } from "./combine.ts";

const WAY_THROUGH = "Nothing was changed. Update the use, commit and push again, or push with: -o force";
/** How far back a rebased commit is taken to have begun, and how many such beginnings are tried. */
const RECENT_REVISIONS = 200;
const MOST_GUESSES = 5;

/** Refuses a push, or gives its warnings. Only on the trunk is a broken use refused. */
export async function checkPush(
  difference: Difference,
  head: StoredRevision,
  pushed: readonly StoredRevision[],
  { branch, options = {} }: AdvanceRequest,
): Promise<Warning[]> {
  const { before, after, files } = difference;
  const { snapshot } = before;
  // A submodule has no content to check.
  await checkFiles(
    snapshot,
    files.filter((file) => file.after?.kind !== "submodule"),
    options,
  );
  const paths = files.map(({ path }) => path);
  const broken = await brokenUses(await before.view(), await after.view(), paths);
  if (options.force || branch !== snapshot.trunk) return broken.map(brokenUseWarning);
  const [first] = broken;
  if (first) {
    const uses = broken.map(({ user, line, target, reason }) => ({
      user: addressOf(user),
      line,
      target: addressOf(target),
      reason,
    }));
    const more = broken.length > 1 ? `; ${plural(broken.length - 1, "more use")}` : "";
    throw new CosmError("contract", `${brokenUseWarning(first).message}${more}`, WAY_THROUGH, { uses });
  }
  for (const { base, tree } of await formerTrees(difference, head, pushed)) {
    const changed = async (side: string): Promise<{ tree: string; paths: string[] }> => ({
      tree: side,
      paths: (await snapshot.trees.diff(base.tree, side)).map(({ path }) => path),
    });
    const contracts = { ours: await changed(head.tree), theirs: await changed(tree) };
    const sides = {
      base: base.tree,
      ours: { tree: head.tree, label: branch, revisions: (await divergence(snapshot.db, head, base)).onlyOurs },
      theirs: { tree, label: "the push", revisions: pushed },
    };
    await assertUnbroken(snapshot, sides, await brokenIn(snapshot, after.tree, contracts), WAY_THROUGH);
  }
  return [];
}

/**
 * The pushed work as it may have stood before it met the branch's. A merge has that as a parent. A rebase keeps no
 * trace, so the pushed files are laid over the branch as it was before each recent change to a name that they use.
 * A wrong guess refuses nothing sound, since only a use that is broken in the end counts.
 */
async function formerTrees(
  difference: Difference,
  head: StoredRevision,
  pushed: readonly StoredRevision[],
): Promise<{ base: StoredRevision; tree: string }[]> {
  const { db, trees } = difference.before.snapshot;
  const found: { base: StoredRevision; tree: string }[] = [];
  const own = pushed
    .find(({ parents }) => parents.includes(head.hash) && parents.length === 2)
    ?.parents.find((one) => one !== head.hash);
  if (own) {
    const side = await readRevision(db, own);
    const [base] = (await divergence(db, head, side)).bases;
    if (base) found.push({ base, tree: side.tree });
  }
  for (const base of await beforeChangesToUsedNames(difference, head)) {
    const edits = difference.files.map(({ path, after }) => [path, after] as const);
    // A file may since have become a folder, and then there is no such tree.
    const tree = await trees.update(base.tree, edits).catch(() => undefined);
    if (tree) found.push({ base, tree });
  }
  return found;
}

async function beforeChangesToUsedNames(
  { before, symbols }: Difference,
  head: StoredRevision,
): Promise<StoredRevision[]> {
  const { db } = before.snapshot;
  const words = new Set(
    symbols.flatMap(
      ({ after }) => after?.document.text.slice(after.symbol.start, after.symbol.end).match(/[\p{L}\p{N}_$]+/gu) ?? [],
    ),
  );
  const recent = new Map<number, StoredRevision>();
  for await (const revision of ancestors(db, head))
    if (recent.set(revision.sequence, revision).size >= RECENT_REVISIONS) break;
  const parents = (await changesIn(db, [...recent.values()]))
    .filter(({ op, name, old_name }) => op !== "added" && words.has(leafOf(old_name ?? name)))
    .flatMap(({ sequence }) => recent.get(sequence)?.parents[0] ?? []);
  return Promise.all(
    unique(parents.reverse())
      .slice(0, MOST_GUESSES)
      .map((hash) => readRevision(db, hash)),
  );
}
