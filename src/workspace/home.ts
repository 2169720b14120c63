// A universe's home is the path of its file. Once it is on a server, a note beside that path says where. All of its
// workspaces on this machine look there, so writing the one note attaches them all at once.
import { existsSync, readFileSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { CosmError } from "../model/errors.ts";
import type { Settings } from "../model/settings.ts";
import { writeWhole } from "../model/write-whole.ts";
import type { Universe } from "../universe/universe.ts";
import { flushFolder, statOf } from "./disk.ts";

export interface Attachment {
  url: string;
  /** Which universe that was. */
  origin: string;
  /** This machine's name, which the server's list of workspaces has before each path. */
  machine: string;
  /** The settings that act on this machine, and that a server therefore has no say in. */
  settings: Partial<Settings>;
  /** Set for a guest: a git repository other than the one that the trunk follows. It starts its branches' names. */
  site?: string;
  /** By their folders, the workspaces whose names were taken on the server. */
  renamed?: Record<string, string>;
}

const noteOf = (universeFile: string): string => join(dirname(universeFile), "remote.json");

export const isAttached = (universeFile: string): boolean => existsSync(noteOf(universeFile));

export const hasUniverse = (universeFile: string): boolean => existsSync(universeFile) || isAttached(universeFile);

export function readAttachment(universeFile: string): Attachment | undefined {
  if (!isAttached(universeFile)) return undefined;
  const file = noteOf(universeFile);
  try {
    const attachment: Attachment = JSON.parse(readFileSync(file, "utf8"));
    if (typeof attachment.url === "string") return attachment;
  } catch (error) {
    if (!(error instanceof SyntaxError)) throw error;
  }
  const hint = "No code or history is in it. Clone the universe into a new folder, and copy any unrecorded work over.";
  throw new CosmError("damaged", `${file} is damaged`, hint);
}

/** Undefined makes the universe local again. */
export function writeAttachment(universeFile: string, attachment: Attachment | undefined): void {
  const file = noteOf(universeFile);
  if (attachment) writeWhole(file, `${JSON.stringify(attachment, undefined, 2)}\n`, { flush: true });
  else rmSync(file, { force: true });
  flushFolder(dirname(file));
}

/** It changes when what was opened there is no longer the universe. */
export function homeStamp(universeFile: string, attachment: Attachment | undefined): string {
  return attachment ? `${attachment.url} ${attachment.origin} ${attachment.site}` : `${statOf(universeFile)?.ino}`;
}

export async function openHome(universeFile: string, { create = false } = {}): Promise<Universe> {
  const attachment = readAttachment(universeFile);
  if (attachment) return (await import("./attaching/attached.ts")).openAttached(universeFile, attachment);
  return (await import("../universe/local.ts")).openLocalUniverse(universeFile, { create });
}
