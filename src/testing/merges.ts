import { hasConflictMarkers } from "../merge/markers.ts";
import { type Conflict, type MergeInput, mergeFile } from "../merge/merge-file.ts";

export async function merge(
  path: string,
  texts: string[],
  options: Partial<MergeInput> = {},
): Promise<{ text: string; conflicts: Conflict[]; isMarked: boolean }> {
  const [base, ours, theirs] = texts.map((text) => Buffer.from(text));
  const { bytes, conflicts } = await mergeFile({ path, base, ours, theirs, ...options });
  return { text: Buffer.from(bytes).toString(), conflicts, isMarked: hasConflictMarkers(bytes) };
}

/** `«base¦ours¦theirs¦merged»` marks a place where the versions differ. */
export function versionsOf(template: string): string[] {
  return [0, 1, 2, 3].map((at) => template.replace(/«(.*?)»/gs, (_all, choices) => choices.split("¦")[at] ?? ""));
}
