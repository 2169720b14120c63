// The packages of a tree, the workspaces that they form, and which of their scripts run which.
import { parseDocument } from "yaml";
import { folderOf, isWithin } from "../../../model/files.ts";
import { isListed, joined, type Project, relativeTo, stringsOf, type Table, tableOf } from "../project.ts";

export interface Package {
  folder: string;
  manifest: Table;
  scripts: ReadonlyMap<string, string>;
  /** The folder of its workspace, or its own. */
  root: string;
}

export async function pnpmSettings(project: Project, path: string): Promise<Table> {
  const document = parseDocument(await project.text(path));
  return document.errors.length > 0 ? {} : tableOf(document.toJS());
}

export async function packagesOf(project: Project): Promise<Package[]> {
  const packages: Package[] = [];
  for (const path of project.own(/(^|\/)package\.json$/)) {
    const manifest = await project.json(path);
    const scripts = Object.entries(tableOf(manifest.scripts)).map(([name, text]) => [name, String(text)] as const);
    packages.push({ folder: folderOf(path), manifest, scripts: new Map(scripts), root: folderOf(path) });
  }
  packages.sort((left, right) => left.folder.length - right.folder.length);
  for (const { folder, manifest } of packages) {
    const pnpm = await pnpmSettings(project, joined(folder, "pnpm-workspace.yaml"));
    const patterns = [manifest.workspaces, tableOf(manifest.workspaces).packages, pnpm.packages].flatMap(stringsOf);
    for (const one of packages)
      if (isWithin(one.folder, folder) && isListed(patterns, relativeTo(folder, one.folder))) one.root = folder;
  }
  return packages;
}

export function managerOf(project: Project, { folder, manifest }: Package): "npm" | "pnpm" | "yarn" {
  const is = (name: string, ...files: string[]): boolean =>
    String(manifest.packageManager).startsWith(`${name}@`) || files.some((file) => project.has(joined(folder, file)));
  return is("pnpm", "pnpm-lock.yaml", "pnpm-workspace.yaml") ? "pnpm" : is("yarn", "yarn.lock") ? "yarn" : "npm";
}

/** The names of the scripts that these commands may come to run. It errs towards more: any word may be a name. */
export function scriptsReachedBy(commands: readonly string[], packages: readonly Package[]): Set<string> {
  const known = [...new Set(packages.flatMap(({ scripts }) => [...scripts.keys()]))];
  const namedIn = (text: string): string[] =>
    text.split(/[\s"'\\;&|()=]+/).flatMap((whole) => {
      const word = whole.replace(/^(npm|pnpm|yarn):|^\/\^?/, "");
      const prefix = /^([\w:-]+)(\.?\*|\{)/.exec(word)?.[1];
      return known.filter((name) =>
        prefix ? name.startsWith(prefix) : [word, `pre${word}`, `post${word}`].includes(name),
      );
    });
  const reached = new Set(commands.flatMap(namedIn));
  for (const name of reached)
    for (const { scripts } of packages)
      for (const next of namedIn(`${name} ${scripts.get(name) ?? ""}`)) reached.add(next);
  return reached;
}

/** The steps that a script surely takes if it succeeds, with the scripts of its own package that it runs spelt out. */
export function stepsOf(one: Package, name: string, seen = new Set<string>()): string[] {
  if (seen.has(name)) return [];
  seen.add(name);
  const texts = [`pre${name}`, name, `post${name}`].flatMap((key) => one.scripts.get(key) ?? []);
  return texts
    .flatMap((text) => (/[|;]/.test(text) ? [`(${text})`] : text.split("&&").map((step) => step.trim())))
    .flatMap((step) => {
      const called = /^(?:npm|pnpm|yarn)(?: run(?:-script)?)? ([\w:.-]+)$/.exec(step)?.[1];
      return called && one.scripts.has(called) ? [`run ${called}`, ...stepsOf(one, called, seen)] : [step];
    });
}
