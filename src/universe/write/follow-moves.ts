// A merge goes file by file, so what one side moved to another file would meet the other side's edit as a deletion.
// Making the same move in the base and on the editing side first turns that into an ordinary merge.
import { diffSymbols, otherTextChanged } from "../../merge/changes.ts";
import { pickChanges } from "../../merge/pick.ts";
import { type FileChange, isRegular } from "../../model/files.ts";
import { linesOf } from "../../model/text.ts";
import { type Document, parseDocument, symbolNamed } from "../../syntax/document.ts";
import { replaceSymbol, sourceOf } from "../../syntax/editing/index.ts";
import type { Snapshot } from "../snapshot.ts";

export interface ThreeTrees {
  base: string;
  ours: string;
  theirs: string;
}

interface Roles {
  base: string;
  mover: string;
  editor: string;
}

/** The share of lines that a renamed file must keep. */
const LEAST_SIMILARITY = 0.6;
const MOST_CANDIDATES = 200;

export async function followMoves(snapshot: Snapshot, { base, ours, theirs }: ThreeTrees): Promise<ThreeTrees> {
  const follow = async (roles: Roles): Promise<Roles> => followSymbols(snapshot, await followFiles(snapshot, roles));
  const first = await follow({ base, mover: ours, editor: theirs });
  const second = await follow({ base: first.base, mover: first.editor, editor: first.mover });
  return { base: second.base, ours: second.editor, theirs: second.mover };
}

/** The mover's changes, and those among them to files that the editor modified too. */
async function contested(
  { trees }: Snapshot,
  { base, mover, editor }: Roles,
): Promise<{ all: FileChange[]; both: FileChange[] }> {
  const edited = new Set(
    (await trees.diff(base, editor)).filter(({ before, after }) => before && after).map(({ path }) => path),
  );
  const all = await trees.diff(base, mover);
  return { all, both: all.filter(({ path }) => edited.has(path)) };
}

async function followFiles(snapshot: Snapshot, roles: Roles): Promise<Roles> {
  const { trees } = snapshot;
  const { all, both } = await contested(snapshot, roles);
  let { base, editor } = roles;
  for (const gone of both.filter(({ after }) => !after)) {
    const to = await renamedTo(
      snapshot,
      gone,
      all.filter(({ before, after }) => !before && isRegular(after)),
    );
    if (to === undefined || (await trees.has(editor, to))) continue;
    const rename = async (tree: string): Promise<string> =>
      trees.update(tree, [
        [gone.path, undefined],
        [to, await trees.entry(tree, gone.path)],
      ]);
    [base, editor] = [await rename(base), await rename(editor)];
  }
  return { ...roles, base, editor };
}

/** Undefined unless exactly one new file is the old one. */
async function renamedTo({ contents }: Snapshot, gone: FileChange, added: FileChange[]): Promise<string | undefined> {
  const matches = added.filter(({ after }) => after?.hash === gone.before?.hash);
  if (matches.length === 0 && added.length <= MOST_CANDIDATES) {
    const linesIn = (bytes: Uint8Array): Set<string> =>
      new Set(
        linesOf(Buffer.from(bytes).toString("latin1"))
          .map((line) => line.trim())
          .filter((line) => /\w/.test(line)),
      );
    const old = linesIn(await contents.read(gone.before));
    for (const candidate of added) {
      const fresh = linesIn(await contents.read(candidate.after));
      const kept = [...old].filter((line) => fresh.has(line)).length;
      if (kept > 0 && kept >= LEAST_SIMILARITY * Math.max(old.size, fresh.size)) matches.push(candidate);
    }
  }
  return matches.length === 1 ? matches[0]?.path : undefined;
}

/** Hands the editor's version of a symbol to the file that the mover put it in, if the move left its text alone. */
async function followSymbols(snapshot: Snapshot, roles: Roles): Promise<Roles> {
  const { all, both } = await contested(snapshot, roles);
  if (all.length < 2) return roles;
  const pairOf = async ({ path, before, after }: FileChange): Promise<{ before?: Document; after?: Document }> => ({
    before: await snapshot.document({ path, entry: before }),
    after: await snapshot.document({ path, entry: after }),
  });
  const losing = await diffSymbols(await Promise.all(both.map(pairOf)));
  if (!losing.some(({ op }) => op === "removed" || op === "moved")) return roles;

  const result = { ...roles };
  for (const { op, before, after } of await diffSymbols(await Promise.all(all.map(pairOf)))) {
    if (op !== "moved" || !before || !after || before.symbol.parent !== -1) continue;
    const name = before.symbol.qualifiedName;
    const edited = await snapshot.documentIn(result.editor, before.document.path);
    const symbol = edited && symbolNamed(edited, name);
    if (
      !edited ||
      !symbol ||
      symbol.version === before.symbol.version ||
      after.symbol.version !== before.symbol.version
    )
      continue;
    // New imports that the edit needs would stay behind, so that is left to conflict.
    if (otherTextChanged({ before: before.document, after: edited })) continue;
    const home = await snapshot.documentIn(result.mover, after.document.path);
    const arrived = home && symbolNamed(home, after.symbol.qualifiedName);
    if (!arrived) continue;
    const isInside = (start = -1): boolean => start >= before.symbol.start && start < before.symbol.end;
    const without = await pickChanges(
      before.document,
      edited,
      (change) => !isInside(change.before?.symbol.start) && !change.after?.symbol.qualifiedName.startsWith(`${name}.`),
      true,
    );
    const reverted = await parseDocument(edited.path, without, edited.reader);
    if (symbolNamed(reverted, name)?.version !== before.symbol.version) continue;
    result.mover = await snapshot.withTexts(result.mover, [
      [home.path, await replaceSymbol(home, arrived, sourceOf(edited, symbol))],
    ]);
    result.editor = await snapshot.withTexts(result.editor, [[edited.path, without]]);
  }
  return result;
}
