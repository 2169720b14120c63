// What this machine's folders are called on a server, among those of other machines.
import { randomBytes } from "node:crypto";
import { hostname } from "node:os";
import { basename, isAbsolute } from "node:path";
import { shortHash } from "../../model/hash.ts";
import { DEFAULT_SETTINGS, type Settings } from "../../model/settings.ts";
import type { Attachment } from "../home.ts";

export const machineName = (): string => hostname() || "localhost";

const wordFor = (root: string): string =>
  basename(root)
    .replace(/[^\w.-]+/g, "-")
    .replace(/^\W+/, "")
    .slice(0, 60) || "clone";

/** The same each time for one folder of one machine, so that a command which is run again takes no second name. */
export const folderName = (root: string): string =>
  `${wordFor(root)}-${shortHash(`${machineName()}:${root}`).slice(0, 6)}`;

/** Drawn, since sandboxes of one image share a host name and a path, and their gits must not move the same branches. */
export const newSite = (root: string): string => `${wordFor(root)}-${randomBytes(3).toString("hex")}`;

export const pathThere = (machine: string, path: string): string => (isAbsolute(path) ? `${machine}:${path}` : path);

/** Another machine's stays `MACHINE:PATH`, which is not absolute. So does one that names no machine. */
export function pathHere({ machine }: Attachment, path: string): string {
  if (path.startsWith(`${machine}:`)) return path.slice(machine.length + 1);
  return isAbsolute(path) ? `server:${path}` : path;
}

export const actsOnMachine = (key: string): boolean => key.startsWith("workspace.");

/** Those that run a command, or copy or link files. Each that is not given has its default. */
export function machineSettings(settings: Partial<Settings>): Partial<Settings> {
  return Object.fromEntries(Object.entries({ ...DEFAULT_SETTINGS, ...settings }).filter(([key]) => actsOnMachine(key)));
}
