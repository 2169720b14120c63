// Finds the programs that the user's own shell would, without showing the folders around them.
import { existsSync, readdirSync, readFileSync, realpathSync } from "node:fs";
import { homedir, tmpdir } from "node:os";
import { basename, delimiter, dirname, isAbsolute, join, resolve } from "node:path";
import { unique } from "../../model/collections.ts";
import { systemCode } from "../../model/errors.ts";
import { isWithin } from "../../model/files.ts";
import { isCredential } from "./credentials.ts";
import type { Toolchains } from "./job.ts";

export const SYSTEM_FOLDERS = ["/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64", "/nix/store"];

const PROGRAMS =
  "node npm pnpm yarn bun deno python python3 pytest uv go cargo java mvn gradle dotnet dart flutter ruby php make cc brew";
/** One of these beside `bin` marks an installation, as opposed to a folder of the user's scripts. */
const INSTALLATION_MARKS = ["lib", "libexec", "pkg", "versions", "installs", "tools", "packages", "pyvenv.cfg"];
const PRIVATE_PARTS = [".git", ".cosm", ".npmrc", ".condarc", "etc", "var", "pip.conf", "conf/settings.xml"];
const PRIVATE_SYSTEM_PARTS = ["/usr/src", "/usr/etc/npmrc", "/usr/local/etc/npmrc", "/usr/local/var"];

/** Variables that say where a toolchain is, each with its usual place in the home folder. */
const HOMES: Record<string, string | undefined> = {
  RUSTUP_HOME: ".rustup",
  PYENV_ROOT: ".pyenv",
  VOLTA_HOME: ".volta",
  ASDF_DATA_DIR: ".asdf",
  COREPACK_HOME: ".cache/node/corepack",
  UV_PYTHON_INSTALL_DIR: ".local/share/uv/python",
  JAVA_HOME: undefined,
  GOROOT: undefined,
  DOTNET_ROOT: undefined,
  FLUTTER_ROOT: undefined,
};
const VERSION_CHOICES = ["PYENV_VERSION", "RUSTUP_TOOLCHAIN"];

const realPathOf = (path: string): string[] => (existsSync(path) ? [realpathSync(path)] : []);

function installationAround(folder: string): string[] {
  const root = dirname(folder);
  if (existsSync(join(folder, "sdk"))) return [folder];
  const isInstallation =
    ["bin", "shims"].includes(basename(folder)) && INSTALLATION_MARKS.some((name) => existsSync(join(root, name)));
  return isInstallation ? [root, ...interpreterOf(root)] : [];
}

/** The installation that a virtual environment was made from. */
function interpreterOf(environment: string): string[] {
  const file = join(environment, "pyvenv.cfg");
  const folder = existsSync(file) ? /^home\s*=\s*(.*\S)/m.exec(readFileSync(file, "utf8"))?.[1] : undefined;
  return folder && basename(folder) === "bin" && existsSync(join(folder, "../lib")) ? [dirname(folder)] : [];
}

function installationsOn(folder: string): string[] {
  const programs = PROGRAMS.split(" ").flatMap((name) => realPathOf(join(folder, name)));
  if (programs.length === 0) return [];
  return [...programs, ...unique([folder, ...programs.map((path) => dirname(path))]).flatMap(installationAround)];
}

function credentialsIn(folder: string): string[] {
  try {
    return readdirSync(folder)
      .filter(isCredential)
      .map((name) => join(folder, name));
  } catch (error) {
    // What this user cannot list, a gate cannot either.
    if (systemCode(error)) return [];
    throw error;
  }
}

function privatePartsOf(root: string): string[] {
  if (!existsSync(`${root}/.`)) return [];
  // Homebrew keeps its certificates in etc, and no other toolchain needs that folder.
  const parts = existsSync(join(root, "Cellar")) ? ["var", "etc/npmrc"] : PRIVATE_PARTS;
  return [...parts.map((name) => join(root, name)), ...credentialsIn(root)];
}

const isSystem = (path: string): boolean => SYSTEM_FOLDERS.some((folder) => isWithin(path, folder));

/** Refuses what does not exist, what is in the workspace, and any folder that holds more than programs. */
function showableBeside(workspace: string | undefined): (path: string) => boolean {
  const shared = ["", ".local", ".cargo", ".config", ".cache"].map((name) => join(homedir(), name));
  const guarded = [...shared, tmpdir(), "/tmp", workspace ?? "/"].flatMap(realPathOf);
  const isGuarded = (real: string): boolean =>
    real === "/" ||
    guarded.some((one) => isWithin(one, real)) ||
    (workspace !== undefined && isWithin(real, workspace));
  return (path) => realPathOf(path).some((real) => !isGuarded(real));
}

/** `environments` are the virtual environments that are lent, whose interpreters may be anywhere. */
export function findToolchains(workspace: string | undefined, environments: readonly string[]): Toolchains {
  const mayShow = showableBeside(workspace);
  const searchPath = unique((process.env.PATH ?? "").split(delimiter).filter(isAbsolute))
    .map((folder) => resolve(folder))
    .filter((folder) => !folder.includes("/node_modules/") && (isSystem(folder) || mayShow(folder)));
  const homes = Object.entries(HOMES).flatMap(([name, usual]): [string, string][] => {
    const path = process.env[name] ?? (usual && join(homedir(), usual));
    return path && mayShow(path) ? [[name, resolve(path)]] : [];
  });
  const roots = unique([
    ...searchPath.flatMap(installationsOn),
    ...homes.map(([, path]) => path),
    ...environments.flatMap(interpreterOf),
  ]).filter(mayShow);
  const userPackages = join(homedir(), ".local/lib");
  const all = unique(
    [...roots, ...searchPath, userPackages].filter(mayShow).flatMap((path) => [path, ...realPathOf(path)]),
  );
  const paths = all.filter((path) => !isSystem(path) && !all.some((other) => other !== path && isWithin(path, other)));
  const parts = [
    ...roots.filter((root) => root !== "/usr").flatMap(privatePartsOf),
    // A folder of scripts may be a project's root, with its history and its settings.
    ...searchPath.filter((folder) => !isSystem(folder)).flatMap(credentialsIn),
  ];
  const inEnvironments = environments.map((folder) => join(folder, "pip.conf"));
  const shown = [...SYSTEM_FOLDERS, ...paths, ...environments.filter((path) => workspace && isWithin(path, workspace))];
  const hidden = unique([...parts, ...inEnvironments, ...PRIVATE_SYSTEM_PARTS, homedir()].flatMap(realPathOf))
    .filter((path) => shown.some((folder) => isWithin(path, folder)))
    .filter((path) => ![...all, workspace ?? "/"].some((needed) => isWithin(needed, path)));
  const variables = {
    ...Object.fromEntries([...homes, ...passedOn(VERSION_CHOICES)]),
    PATH: searchPath.join(delimiter),
  };
  return {
    paths,
    hidden: hidden.filter((path) => !hidden.some((other) => other !== path && isWithin(path, other))),
    variables: existsSync(userPackages) ? { ...variables, PYTHONUSERBASE: dirname(userPackages) } : variables,
  };
}

/** Those of these variables that are set, but for any with a password in an address. */
export function passedOn(names: readonly string[]): [string, string][] {
  return names.flatMap((name): [string, string][] => {
    const value = process.env[name];
    return value === undefined || /(^|\/\/)[^/\s]+@/.test(value) ? [] : [[name, value]];
  });
}
