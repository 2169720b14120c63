// Setting a host up in a project, and taking that out again.
import { existsSync, realpathSync } from "node:fs";
import { isAbsolute, resolve } from "node:path";
import { createTwoFilesPatch } from "diff";
import { CosmError } from "../../model/errors.ts";
import { programsOnPath } from "../../model/search-path.ts";
import type { Warning } from "../../model/shapes.ts";
import { findLocation, joinableLocation } from "../../workspace/location.ts";
import { HOST_NAMES, type HostName } from "../names.ts";
import { HOSTS } from "./hosts.ts";
import { namesCosm, programIn } from "./parts.ts";
import { type SettingsChange, SettingsFiles } from "./settings-files.ts";

interface SetupRequest {
  host: HostName;
  cwd: string;
  /** What runs cosm: a file, or words. By default what the host's settings have already, or else `cosm`. */
  command?: string;
  remove?: boolean;
  dryRun?: boolean;
}

export interface SetupResult {
  changed: string[];
  files: { path: string; op: "added" | "modified" | "removed"; patch: string }[];
  dry_run: boolean;
  /** What the user must still do in the host. */
  next?: string;
  warnings: Warning[];
}

/** The words that start the server, as this host has them. */
export function serverOf(files: SettingsFiles, host: HostName): string[] | undefined {
  return HOSTS[host]
    .parts(files)
    .map((part) => part.server?.(files.read(part.path)))
    .find(Boolean);
}

/** Whether any of the host's own settings has cosm in it. One that cannot be read is judged by its words. */
export function isSetUp(files: SettingsFiles, host: HostName): boolean {
  const own = HOSTS[host].parts(files).filter(({ kind }) => kind === "server" || kind === "hooks");
  return own.some(({ path, remove }) => {
    const text = files.read(path);
    try {
      return remove(text) !== text;
    } catch {
      return text.includes("cosm");
    }
  });
}

/** What to say of a server that has cosm's name, and is not one that a set-up wrote. */
export function foreignServer(files: SettingsFiles, host: HostName): string | undefined {
  const part = HOSTS[host].parts(files).find(({ path, server }) => server?.(files.read(path))?.length === 0);
  return part && `${part.path} has a server named cosm that does not run cosm mcp`;
}

export const isRunnable = (program: string, root: string): boolean =>
  /[\\/]/.test(program) ? existsSync(resolve(root, program)) : programsOnPath(program).length > 0;

/** What runs cosm, by the host's settings. */
export function programOf(files: SettingsFiles, host: HostName): string[] {
  const program = programIn(serverOf(files, host) ?? []);
  return program.length > 0 ? program : ["cosm"];
}

function programFrom(command: string, cwd: string, host: HostName): string[] {
  const file = resolve(cwd, command);
  const words = /[\\/]/.test(command) && existsSync(file) ? [file] : command.trim().split(/\s+/);
  if (namesCosm(words.at(-1))) return words;
  const hint = `It must end with cosm's name or path, such as: cosm setup ${host} --command "npx cosm"`;
  throw new CosmError("usage", `${JSON.stringify(command)} is not a command that runs cosm`, hint);
}

function describe({ path, before, after }: SettingsChange): SetupResult["files"][number] {
  const patch = createTwoFilesPatch(path, path, before ?? "", after ?? "", "", "", { context: 2 });
  const op = before === undefined ? "added" : after === undefined ? "removed" : "modified";
  return { path, op, patch: patch.slice(patch.search(/^@@/m)) };
}

function takeOut(files: SettingsFiles, host: HostName): void {
  const needed = HOST_NAMES.filter((other) => other !== host && isSetUp(files, other))
    .flatMap((other) => HOSTS[other].parts(files))
    .filter(({ kind }) => kind === "instructions" || kind === "skills")
    .map(({ path }) => files.realPath(path));
  for (const { path, remove } of HOSTS[host].parts(files).reverse())
    if (!needed.includes(files.realPath(path))) files.change(path, remove(files.read(path)));
}

export function setUp({ host, cwd, command, remove = false, dryRun = false }: SetupRequest): SetupResult {
  const location = findLocation(cwd) ?? joinableLocation(cwd);
  const root = location?.root ?? realpathSync.native(cwd);
  const files = new SettingsFiles(root);
  const warnings: Warning[] = [];
  if (remove) takeOut(files, host);
  else {
    const program = command === undefined ? programOf(files, host) : programFrom(command, cwd, host);
    for (const { path, add } of HOSTS[host].parts(files)) files.change(path, add(files.read(path), program));
    const foreign = foreignServer(files, host);
    if (foreign)
      warnings.push({
        code: "name_taken",
        message: `${foreign}. It is left as it is. To have cosm's, take it out and run this again.`,
      });
    if (!location)
      warnings.push({ code: "no_universe", message: `${root} is not a cosm workspace yet. Run: cosm init` });
    if (!isRunnable(program[0] ?? "", root)) {
      const message = `${program[0]} is not on the PATH, where ${HOSTS[host].title} will look for it. Install it there, or say what runs cosm: --command "npx cosm"`;
      warnings.push({ code: "not_on_path", message });
    }
    if (command !== undefined && program.some(isAbsolute))
      warnings.push({
        code: "local_path",
        message: "The settings name a path on this machine, which others may not have",
      });
  }
  const changes = files.changes().map(describe);
  if (!dryRun) files.save();
  const next = remove || changes.length === 0 ? undefined : HOSTS[host].next;
  return { changed: changes.map(({ path }) => path), files: changes, dry_run: dryRun, next, warnings };
}
