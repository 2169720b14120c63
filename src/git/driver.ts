// One file's merge, as git asks it of a merge driver.
import { readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { resolve } from "node:path";
import { type Conflict, canParse, type MergeInput, mergeFile } from "../merge/merge-file.ts";
import { allOf, mapVersions, type Side, type Versions } from "../merge/versions.ts";
import { configured } from "./driver-install.ts";
import { favouredSide, labelsOf } from "./driver-wishes.ts";
import { tryGit } from "./program.ts";

export interface DriverCall {
  /** Git's temporary files. The result replaces ours. */
  files: Versions<string>;
  path: string;
  labels: Partial<Versions<string>>;
  markerSize: number;
  /** Set when the sides are two common ancestors, and the result will be the base of the real merge. */
  isOfBases: boolean;
  gitProcess?: number;
}

export interface DriverResult {
  isClean: boolean;
  /** Those that cosm found, where it was not git that merged. */
  conflicts: Conflict[];
}

type Merged = DriverResult & { bytes: Uint8Array };
type Wishes = { labels: Versions<string>; side?: Side };

/** Git takes a file for binary by a NUL among this many bytes. */
const SNIFFED_BYTES = 8000;
/** `git merge-file` counts conflicts up to this; a higher status is an error. */
const MOST_COUNTED = 127;

/** Ours is untouched if this throws, so that the caller can leave the merge to git. */
export async function runDriver(folder: string, call: DriverCall): Promise<DriverResult> {
  const files = mapVersions(call.files, (file) => resolve(folder, file));
  const input = { ...mapVersions(files, (file) => readFileSync(file)), path: call.path };
  const wishes = {
    labels: await labelsOf(folder, call.labels),
    side: call.gitProcess === undefined ? undefined : await favouredSide(folder, call.gitProcess),
  };
  const merge = (await canParse(input)) ? bySymbol : asGitWould;
  const { bytes, ...result } = await merge(folder, { ...call, files }, input, wishes);
  const partial = `${files.ours}.cosm`;
  try {
    writeFileSync(partial, bytes);
    renameSync(partial, files.ours);
  } finally {
    rmSync(partial, { force: true });
  }
  return result;
}

async function bySymbol(
  folder: string,
  call: DriverCall,
  input: MergeInput,
  { labels, side }: Wishes,
): Promise<Merged> {
  const showsBase = /diff3$/.test((await configured(folder, "merge.conflictStyle")) ?? "");
  const { bytes, conflicts } = await mergeFile({
    ...input,
    labels: { ...labels, base: showsBase ? labels.base : undefined },
    markerSize: call.markerSize,
    prefer: side,
    contracts: true,
  });
  return { bytes, conflicts, isClean: conflicts.length === 0 };
}

async function asGitWould(folder: string, call: DriverCall, input: MergeInput, wishes: Wishes): Promise<Merged> {
  const { files, markerSize, isOfBases } = call;
  const { labels, side } = wishes;
  if (allOf(input).some((bytes) => bytes.subarray(0, SNIFFED_BYTES).includes(0))) {
    const winner = isOfBases ? "base" : side;
    const conflicts = winner ? [] : [{ symbol: "", reason: "both sides changed a binary file" }];
    return { bytes: input[winner ?? "ours"], conflicts, isClean: winner !== undefined };
  }
  const order = ["ours", "base", "theirs"] as const;
  const { status, stdout, stderr } = await tryGit(folder, [
    ...["merge-file", "--stdout", `--marker-size=${markerSize}`, ...(side ? [`--${side}`] : [])],
    ...order.flatMap((version) => ["-L", labels[version]]),
    ...order.map((version) => files[version]),
  ]);
  if (status <= MOST_COUNTED) return { bytes: stdout, conflicts: [], isClean: status === 0 };
  return { bytes: input.ours, conflicts: [{ symbol: "", reason: stderr.trim() }], isClean: false };
}
