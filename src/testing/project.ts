import { emptyView, withTexts } from "../graph/view.ts";

/** Splits an indented template into files, each starting at a `--- path` line. */
export function project(fixture: string): Record<string, string> {
  const indent = /^( *)--- /m.exec(fixture)?.[1] ?? "";
  const text = fixture.replace(new RegExp(`^${indent}`, "gm"), "").replace(/ *$/, "");
  const parts = text.split(/^--- (.+)\n/m).slice(1);
  const files: Record<string, string> = {};
  for (let at = 0; at < parts.length; at += 2) files[parts[at]] = parts[at + 1];
  return files;
}

/** A view of a project that is held in memory alone. */
export function viewOf(files: string | Record<string, string>) {
  return withTexts(emptyView, Object.entries(typeof files === "string" ? project(files) : files));
}
