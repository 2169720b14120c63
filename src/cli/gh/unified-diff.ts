// A proposal's changes as git would print them, so that `git apply` takes them.
import { structuredPatch } from "diff";
import type { Entry, FileChange, FileKind } from "../../model/files.ts";
import { pathBytes } from "../../model/path-bytes.ts";
import type { Universe } from "../../universe/universe.ts";

export interface FileDiff {
  path: string;
  additions: number;
  deletions: number;
  /** Each character is one byte, so that any encoding comes through. */
  patch: string;
}

const MODES: Record<FileKind, string> = { file: "100644", executable: "100755", link: "120000", submodule: "160000" };
/** Past this many differing lines, the shortest diff takes too long to find, and all of the file is replaced. */
const MOST_EDITS = 5000;

function nameOf(side: string, path: string): string {
  const name = `${side}/${Buffer.from(pathBytes(path)).toString("latin1")}`;
  const escaped = name.replace(/[^ -~]|["\\]/g, (char) => `\\${char.charCodeAt(0).toString(8).padStart(3, "0")}`);
  return escaped === name ? name : `"${escaped}"`;
}

async function textIn(universe: Universe, entry: Entry | undefined): Promise<string> {
  if (!entry) return "";
  if (entry.kind === "submodule") return `Subproject commit ${entry.hash}\n`;
  return Buffer.concat(await universe.readContents({ hashes: [entry.hash] })).toString("latin1");
}

function modeLines({ before, after }: FileChange): string[] {
  if (!before) return after ? [`new file mode ${MODES[after.kind]}`] : [];
  if (!after) return [`deleted file mode ${MODES[before.kind]}`];
  return before.kind === after.kind ? [] : [`old mode ${MODES[before.kind]}`, `new mode ${MODES[after.kind]}`];
}

function hunkLines(before: string, after: string): string[] {
  const hunksOf = (old: string, fresh: string): ReturnType<typeof structuredPatch>["hunks"] =>
    structuredPatch("", "", old, fresh, "", "", { context: 3, maxEditLength: MOST_EDITS })?.hunks ?? [
      replacing(old, fresh),
    ];
  const range = (start: number, count: number): string =>
    count === 1 ? `${start}` : `${count === 0 ? start - 1 : start},${count}`;
  return hunksOf(before, after).flatMap(({ oldStart, oldLines, newStart, newLines, lines }) => [
    `@@ -${range(oldStart, oldLines)} +${range(newStart, newLines)} @@`,
    ...lines,
  ]);
}

function replacing(before: string, after: string): ReturnType<typeof structuredPatch>["hunks"][number] {
  const [olds, news] = [before, after].map((text): string[] => text.match(/[^\n]*\n|[^\n]+/g) ?? []) as [
    string[],
    string[],
  ];
  const signed = (sign: string, lines: string[]): string[] =>
    lines.flatMap((line) =>
      line.endsWith("\n") ? sign + line.slice(0, -1) : [sign + line, "\\ No newline at end of file"],
    );
  const lines = [...signed("-", olds), ...signed("+", news)];
  return { oldStart: 1, oldLines: olds.length, newStart: 1, newLines: news.length, lines };
}

async function fileDiff(universe: Universe, change: FileChange): Promise<FileDiff> {
  const { path } = change;
  const [before, after] = [await textIn(universe, change.before), await textIn(universe, change.after)];
  const [old, fresh] = [
    change.before ? nameOf("a", path) : "/dev/null",
    change.after ? nameOf("b", path) : "/dev/null",
  ];
  const isBinary = before.includes("\0") || after.includes("\0");
  const hunks = isBinary ? [] : hunkLines(before, after);
  const body = isBinary ? [`Binary files ${old} and ${fresh} differ`] : [`--- ${old}`, `+++ ${fresh}`, ...hunks];
  const lines = [
    `diff --git ${nameOf("a", path)} ${nameOf("b", path)}`,
    ...modeLines(change),
    ...(before === after ? [] : body),
  ];
  const count = (sign: string): number => hunks.filter((line) => line.startsWith(sign)).length;
  return { path, additions: count("+"), deletions: count("-"), patch: `${lines.join("\n")}\n` };
}

export async function fileDiffs(universe: Universe, from: string, to: string): Promise<FileDiff[]> {
  const diffs: FileDiff[] = [];
  for (const change of await universe.changedFiles({ from, to })) diffs.push(await fileDiff(universe, change));
  return diffs;
}
