// The patches of Codex's `apply_patch`, which have context in place of line numbers.
import { CosmError } from "../../model/errors.ts";
import type { FileEdit, Hunk } from "./event.ts";

const HEADER = /^\s*\*\*\* (Add|Update|Delete) File: (.+?)\s*$/;

function hunksOf(lines: readonly string[]): Hunk[] {
  const hunks: Hunk[] = [];
  const open = (isForAnchor: boolean): Hunk => {
    const last = hunks.at(-1);
    if (last && (!isForAnchor || last.old.length + last.new.length === 0)) return last;
    const hunk = { anchors: [], old: [], new: [] };
    hunks.push(hunk);
    return hunk;
  };
  for (const line of lines) {
    if (line.startsWith("@@")) open(true).anchors.push(...(line.slice(2).trim() ? [line.slice(3)] : []));
    else if (line.startsWith("*** End of File")) open(false).isAtEnd = true;
    else if (!line.startsWith("***")) {
      if (!line.startsWith("+")) open(false).old.push(line.slice(1));
      if (!line.startsWith("-")) open(false).new.push(line.slice(1));
    }
  }
  return hunks;
}

export function parsePatch(patch: string): FileEdit[] {
  const sections: { verb: string; file: string; lines: string[] }[] = [];
  for (const line of patch.trimEnd().split(/\r?\n/)) {
    if (line.startsWith("*** End Patch")) break;
    // In an update, a line that starts with a space is context, whatever follows.
    const isContext = sections.at(-1)?.verb === "Update" && line.startsWith(" ");
    const [, verb, file] = (!isContext && HEADER.exec(line)) || [];
    if (verb && file) sections.push({ verb, file, lines: [] });
    else sections.at(-1)?.lines.push(line);
  }
  if (sections.length === 0)
    throw new CosmError("invalid", "The patch names no file", "It needs a line such as: *** Update File: PATH");
  return sections.map(({ verb, file, lines }): FileEdit => {
    if (verb === "Delete") return { type: "delete", file };
    if (verb === "Add") return { type: "write", file, content: lines.map((line) => `${line.slice(1)}\n`).join("") };
    const movedTo = /^\*\*\* Move to: (.+?)\s*$/.exec(lines[0] ?? "")?.[1];
    return { type: "patch", file, hunks: hunksOf(lines), movedTo };
  });
}
