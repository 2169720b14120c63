// work/: each changed file before and after, and each gate's output, by hash; and the change as a patch for people.
import { batchesBySize, chunksOf, unique } from "../../model/collections.ts";
import { CosmError } from "../../model/errors.ts";
import type { FileChange, FileKind } from "../../model/files.ts";
import { sha256 } from "../../model/hash.ts";
import type { Checkpoint } from "../../model/molecules/shapes.ts";
import { assertSafePath } from "../../model/safe-path.ts";
import { textOf } from "../../model/text.ts";
import { statOf } from "../../workspace/disk.ts";
import type { Fleet } from "../fleet.ts";
import { FILES } from "../folder.ts";
import { plainPath, readPlain, writePlain } from "./plain-files.ts";

const CONTENTS_PER_REQUEST = 50;
const MOST_PATCH_EDITS = 5000;
const KINDS: readonly FileKind[] = ["file", "executable", "link"];

function workDamage(id: string, what: string): CosmError {
  const hint = `Take ${FILES.work}/ again from where the folder came, or give it up: cosm fleet collapse ${id}`;
  return new CosmError("damaged", `The work of ${id} is damaged: ${what}`, hint);
}

/** A mode is a kind of file, or `before>after` where that changed. */
export function filesOfChanges(changes: readonly FileChange[]): Checkpoint["files"] {
  return changes
    .filter(({ before, after }) => before?.kind !== "submodule" && after?.kind !== "submodule")
    .map(({ path, before, after }) => ({
      path,
      mode: unique([before?.kind, after?.kind].filter(Boolean)).join(">"),
      before: before?.hash ?? null,
      after: after?.hash ?? null,
    }));
}

export function changesOfFiles(id: string, files: Checkpoint["files"]): FileChange[] {
  return files.map(({ path, mode, before, after }) => {
    assertSafePath(path);
    const names = mode.split(">");
    const [first, last] = [names[0], names.at(-1)].map((name) => KINDS.find((kind) => kind === name));
    if (!first || !last) throw workDamage(id, `${path} has the mode ${mode}`);
    return {
      path,
      before: before === null ? undefined : { kind: first, hash: before },
      after: after === null ? undefined : { kind: last, hash: after },
    };
  });
}

export const hashesOf = ({ files }: Checkpoint): string[] =>
  unique(files.flatMap(({ before, after }) => [before ?? [], after ?? []].flat()));

function namesOf(id: string, hash: string): string[] {
  if (!/^[0-9a-f]{64}$/.test(hash)) throw workDamage(id, `${JSON.stringify(hash)} is not a hash`);
  return [id, FILES.work, hash];
}

export const hasWork = (folder: string, id: string, hash: string): boolean =>
  statOf(plainPath(folder, ...namesOf(id, hash))) !== undefined;

/** Undefined if it is missing or altered. Line ends that were converted on the way are put back, by the hash. */
export function readWork(folder: string, id: string, hash: string): Uint8Array | undefined {
  const bytes = readPlain(folder, ...namesOf(id, hash));
  if (!bytes || sha256(bytes) === hash) return bytes;
  return ["\n", "\r\n"]
    .map((end) => Buffer.from(bytes.toString("latin1").replace(/\r?\n/g, end), "latin1"))
    .find((candidate) => sha256(candidate) === hash);
}

export function keepWork(folder: string, id: string, bytes: Uint8Array): string {
  const hash = sha256(bytes);
  const attributes = [id, FILES.work, ".gitattributes"];
  if (!statOf(plainPath(folder, ...attributes))) writePlain(folder, attributes, "* -text\n");
  if (!hasWork(folder, id, hash)) writePlain(folder, namesOf(id, hash), bytes);
  return hash;
}

const isAbsent = (error: unknown): boolean =>
  error instanceof CosmError && ["not_found", "damaged"].includes(error.code);

async function storedContents({ universe }: Fleet, hashes: string[]): Promise<Uint8Array[]> {
  return universe.readContents({ hashes }).catch((error) => (isAbsent(error) ? [] : Promise.reject(error)));
}

/** From the folder, or else from the universe. */
export async function contentOf(fleet: Fleet, id: string, hash: string, path: string): Promise<Uint8Array> {
  const bytes = readWork(fleet.folder, id, hash) ?? (await storedContents(fleet, [hash]))[0];
  if (bytes) return bytes;
  throw workDamage(id, `${FILES.work}/${hash}, which is ${path}, is missing or altered`);
}

/** Puts files in the universe ahead of the revision that will name them. */
export async function storeFiles({ universe }: Fleet, files: { path: string; bytes: Uint8Array }[]): Promise<void> {
  for (const batch of batchesBySize(files, ({ bytes }) => bytes.length)) await universe.storeContents({ files: batch });
}

/** Copies into the folder what it lacks of a checkpoint. */
export async function keepCheckpoint(fleet: Fleet, id: string, checkpoint: Checkpoint): Promise<void> {
  const missing = hashesOf(checkpoint).filter((hash) => !hasWork(fleet.folder, id, hash));
  for (const hashes of chunksOf(missing, CONTENTS_PER_REQUEST))
    for (const bytes of await storedContents(fleet, hashes)) keepWork(fleet.folder, id, bytes);
}

/** Named for the event that recorded the work, so that none is ever written twice. */
export const patchName = (seq: number): string => `event-${seq}.patch`;

export async function patchOf(folder: string, id: string, { files }: Checkpoint): Promise<string> {
  const { createTwoFilesPatch } = await import("diff");
  const read = (hash: string | null): string | undefined => {
    const bytes = hash === null ? new Uint8Array() : readWork(folder, id, hash);
    return bytes && !bytes.includes(0) ? textOf(bytes) : undefined;
  };
  const patches = files.map(({ path, mode, before, after }) => {
    const [from, to] = [before === null ? "/dev/null" : `a/${path}`, after === null ? "/dev/null" : `b/${path}`];
    const [old, now] = [read(before), read(after)];
    const isPlain = old !== undefined && now !== undefined && old !== now && !mode.includes("link");
    const patch =
      isPlain && createTwoFilesPatch(from, to, old, now, undefined, undefined, { maxEditLength: MOST_PATCH_EDITS });
    const note = `Not shown: ${JSON.stringify(path)} (${mode}), from ${before ?? "nothing"} to ${after ?? "nothing"}\n`;
    return patch ? (mode.includes(">") ? note : "") + patch : note;
  });
  return patches.join("");
}
