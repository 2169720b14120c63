// Checks a whole set-up, and gives each problem its fix. It changes no setting.
import { realpathSync } from "node:fs";
import { createRequire } from "node:module";
import { configured } from "../git/driver-install.ts";
import { tryGit } from "../git/program.ts";
import { groupBy, unique } from "../model/collections.ts";
import { asCosmError } from "../model/errors.ts";
import { programsOnPath } from "../model/search-path.ts";
import { plural, someOf } from "../model/text.ts";
import { findLocation, joinableLocation } from "../workspace/location.ts";
import { HOST_NAMES, type HostName } from "./names.ts";
import { askServer } from "./probe.ts";
import { HOSTS } from "./setup/hosts.ts";
import { JsonText } from "./setup/json-text.ts";
import type { Part } from "./setup/parts.ts";
import { SettingsFiles } from "./setup/settings-files.ts";
import { foreignServer, isRunnable, isSetUp, programOf, serverOf } from "./setup/setup.ts";

export interface Finding {
  check: string;
  /** A note is something that is not in use, and need not be. */
  state: "ok" | "note" | "problem";
  message: string;
  fix?: string;
}

type Found = Omit<Finding, "check">;

const ok = (message: string): Found => ({ state: "ok", message });
const note = (message: string, fix: string): Found => ({ state: "note", message, fix });
const problem = (message: string, fix: string): Found => ({ state: "problem", message, fix });

const INSTALL = "Install cosm on the PATH: npm install --global, in its folder or on its tarball";

async function checking(check: string, work: () => Promise<Found | Found[]> | Found | Found[]): Promise<Finding[]> {
  try {
    return [await work()].flat().map((found) => ({ check, ...found }));
  } catch (error) {
    const { message, hint } = asCosmError(error);
    return [{ check, ...problem(message, hint.replace("Nothing was changed. ", "")) }];
  }
}

function checkNode(): Found {
  const [major = 0, minor = 0] = process.versions.node.split(".").map(Number);
  const fits = major > 22 || (major === 22 && minor >= 12) || (major === 20 && minor >= 19);
  return fits ? ok(process.version) : problem(`${process.version} is too old`, "Install Node 20.19, or 22.12 or later");
}

async function checkWorkspace(cwd: string, agent: string): Promise<Found[]> {
  const workspace = await (await import("../workspace/workspace.ts")).Workspace.open(cwd, agent);
  try {
    const { attachment, universe, location } = workspace;
    const { name } = await universe.info();
    const found = [ok(attachment ? `${name} answers at ${attachment.url}` : `${name}, in ${workspace.universeFile}`)];
    return await workspace.current(async ({ facts, obstacles }) => [
      ...found,
      ok(`${location.root} is on ${facts.branch}`),
      ...(facts.merging
        ? [problem("A sync met conflicts, and is not finished", "cosm resolve, or cosm sync --abort")]
        : []),
      ...(obstacles.size > 0
        ? [problem(`Files cannot follow the branch: ${someOf([...obstacles.keys()])}`, "cosm status")]
        : []),
    ]);
  } finally {
    await workspace.close();
  }
}

async function checkGit(root: string): Promise<Found[]> {
  const [driver, usual] = [await configured(root, "merge.cosm.driver"), await configured(root, "merge.default")];
  const { stdout } = await tryGit(root, ["config", "--get-regexp", String.raw`^remote\..*url$`, "^cosm:"]);
  const install = "cosm git install-driver";
  const found: Found[] = [];
  if (driver === undefined)
    found.push(
      usual === "cosm"
        ? problem("merge.default names a driver that is not there", install)
        : note("Git merges by lines", `To merge by symbol: ${install}`),
    );
  else if (programsOnPath("cosm").length === 0) found.push(problem("The merge driver cannot find cosm", INSTALL));
  else found.push(ok("The merge driver is installed"));
  if (programsOnPath("git-remote-cosm").length > 0) found.push(ok("git-remote-cosm is on the PATH"));
  else
    found.push(
      (stdout.length > 0 ? problem : note)(
        "git-remote-cosm is not on the PATH, so git cannot use a cosm:: remote",
        INSTALL,
      ),
    );
  return found;
}

function checkParts(files: SettingsFiles, host: HostName, kind: string, parts: readonly Part[]): Found {
  const program = programOf(files, host);
  const wrong = parts.filter(({ path, add }) => add(files.read(path), program) !== files.read(path));
  const pathsOf = (some: readonly Part[]): string => unique(some.map(({ path }) => path)).join(", ");
  if (wrong.length === 0) return ok(`${kind}: ${pathsOf(parts)}`);
  const isMissing = wrong.every(({ path, remove }) => remove(files.read(path)) === files.read(path));
  return problem(`${kind}: ${isMissing ? "missing from" : "out of date in"} ${pathsOf(wrong)}`, `cosm setup ${host}`);
}

const SWITCHES: readonly [host: HostName, path: string, key: string[], off: boolean][] = [
  ["claude", ".claude/settings.json", ["disableAllHooks"], true],
  ["claude", ".claude/settings.local.json", ["disableAllHooks"], true],
  ["gemini", ".gemini/settings.json", ["hooksConfig", "enabled"], false],
];

function checkHost(root: string, host: HostName): Found[] {
  const files = new SettingsFiles(root);
  if (!isSetUp(files, host)) return [note("Not set up", `To set it up: cosm setup ${host}`)];
  const found = [...groupBy(HOSTS[host].parts(files), ({ kind }) => kind)].map(([kind, parts]) =>
    checkParts(files, host, kind, parts),
  );
  const [program = ""] = programOf(files, host);
  if (!isRunnable(program, root))
    found.push(
      problem(`It runs ${program}, which cannot be found`, `${INSTALL}. Or: cosm setup ${host} --command COMMAND`),
    );
  const foreign = foreignServer(files, host);
  if (foreign) found.push(problem(foreign, `Take it out, then: cosm setup ${host}`));
  if (serverOf(files, host)?.includes("--agent")) {
    const message = "The server is given --agent, so an agent's hooks and its MCP calls would block each other";
    found.push(problem(message, "Take the flag out, and set COSM_AGENT where the host is started"));
  }
  for (const [owner, path, key, off] of SWITCHES) {
    if (owner === host && new JsonText(path, files.read(path)).get(key) === off)
      found.push(problem(`Hooks are switched off in ${path}`, `Take out ${key.join(".")}`));
  }
  return found;
}

/** Never the command in a project's settings, which may be a stranger's. */
async function checkServer(cwd: string, self: readonly string[]): Promise<Found> {
  const [onPath] = programsOnPath("cosm");
  const { version, tools } = await askServer(onPath ? [onPath] : self, cwd);
  const own = createRequire(import.meta.url)("#package").version;
  if (version === own) return ok(`It starts, and lists ${plural(tools, "tool")}`);
  return problem(`${onPath} is cosm ${version}, and this is ${own}`, INSTALL);
}

/** `self` is the words that run this cosm. */
export async function examine(cwd: string, agent: string, self: readonly string[]): Promise<Finding[]> {
  const location = findLocation(cwd) ?? joinableLocation(cwd);
  const root = location?.root ?? realpathSync.native(cwd);
  const [onPath] = programsOnPath("cosm");
  const findings = [
    await checking("node", checkNode),
    await checking("path", () => (onPath ? ok(onPath) : note("cosm is not on the PATH", INSTALL))),
    await checking("workspace", () => checkWorkspace(cwd, agent)),
    location?.git ? await checking("git", () => checkGit(root)) : [],
    await checking("mcp", () => checkServer(root, self)),
  ];
  for (const host of HOST_NAMES) findings.push(await checking(host, () => checkHost(root, host)));
  return findings.flat();
}
