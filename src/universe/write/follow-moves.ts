// A merge goes file by file, so what one side moved to another file would meet the other side's edit as a deletion.
// Making the same move in the base and on the editing side first turns that into an ordinary merge.
import { otherTextChanged } from "../../merge/changes.ts";
import { mergeFile } from "../../merge/merge-file.ts";
import { pickChanges } from "../../merge/pick.ts";
import { type FileChange, isRegular } from "../../model/files.ts";
import { linesOf } from "../../model/text.ts";
import { EMPTY_TREE } from "../../store/trees.ts";
import { newFileText, replaceSymbol } from "../../syntax/editing/index.ts";
import { compare, type Rename } from "../difference.ts";
import { Code, type Located, placeOf } from "../position.ts";
import type { Snapshot } from "../snapshot.ts";
import { isAtOrIn } from "./selection.ts";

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

export async function followMoves(
  snapshot: Snapshot,
  { base, ours, theirs }: ThreeTrees,
  renames: readonly Rename[],
): Promise<ThreeTrees> {
  const follow = async (roles: Roles): Promise<Roles> =>
    followSymbols(snapshot, await followFiles(snapshot, roles), renames);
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

/** Hands the editor's change of a symbol to the file that the mover put it in. */
async function followSymbols(snapshot: Snapshot, roles: Roles, renames: readonly Rename[]): Promise<Roles> {
  const { all, both } = await contested(snapshot, roles);
  if (all.length < 2 || both.length === 0) return roles;
  const base = Code.of(snapshot, { tree: roles.base, identities: EMPTY_TREE });
  const inContested = await snapshot.trees.update(
    roles.base,
    both.map(({ path, after }) => [path, after]),
  );
  if ((await compare(base, inContested)).symbols.every(({ op }) => op === "added" || op === "modified")) return roles;

  const result = { ...roles };
  for (const { op, before, after } of (await compare(base, roles.mover, { renames })).symbols) {
    if (op !== "moved" || !before || !after || before.symbol.parent !== -1) continue;
    // A setting or a table means something else in another file, so an edit of it stays a conflict.
    if (before.document.reader.language.isData) continue;
    const edited = await base.withTree(result.editor).at(placeOf(before));
    const moved = await base.withTree(result.mover).at(placeOf(after));
    if (!edited || !moved || edited.symbol.version === before.symbol.version) continue;
    // New imports that the edit needs would stay behind, so that is left to conflict.
    if (otherTextChanged({ before: before.document, after: edited.document })) continue;
    const source = await mergedSource(before, moved, edited);
    if (source === undefined) continue;
    const without = await pickChanges(
      before.document,
      edited.document,
      (change) => !isAtOrIn(change, [placeOf(before)]),
      true,
    );
    result.mover = await snapshot.withTexts(result.mover, [
      [moved.document.path, await replaceSymbol(moved.document, moved.symbol, source)],
    ]);
    result.editor = await snapshot.withTexts(result.editor, [[edited.document.path, without]]);
  }
  return result;
}

/** Merges three versions of a symbol as if each were alone in a file, under the name that the mover left it with. */
async function mergedSource(base: Located, moved: Located, edited: Located): Promise<string | undefined> {
  const { path } = moved.document;
  const header = await newFileText(path, moved.document);
  const alone = ({ document: { text }, symbol: { start, end, name, nameStart } }: Located): Uint8Array =>
    Buffer.from(
      `${header}\n${text.slice(start, nameStart)}${moved.symbol.name}${text.slice(nameStart + name.length, end)}\n`,
    );
  const { bytes, conflicts } = await mergeFile({ path, base: alone(base), ours: alone(moved), theirs: alone(edited) });
  const text = Buffer.from(bytes).toString();
  return conflicts.length === 0 && text.startsWith(header) ? text.slice(header.length) : undefined;
}
