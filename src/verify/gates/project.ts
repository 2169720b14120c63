// A tree as discovery reads it. Nothing here fails on a malformed manifest: the tool that reads it will say why.
import { posix } from "node:path";
import { parse as parseJson } from "jsonc-parser";
import { parse as parseToml } from "smol-toml";
import { remember } from "../../model/collections.ts";
import { type FileEntry, folderOf, isRegular } from "../../model/files.ts";
import type { FileTree } from "../file-tree.ts";

/** Manifests under these are test data or someone else's project. */
const FOREIGN = /(^|\/)(node_modules|vendor|third_party|testdata|_*fixtures_*)\//;
const MOST_LINKS = 8;

export type Table = Record<string, unknown>;

export const tableOf = (value: unknown): Table => (typeof value === "object" && value !== null ? (value as Table) : {});

export const stringsOf = (value: unknown): string[] =>
  Array.isArray(value) ? value.filter((item) => typeof item === "string") : [];

export function joined(folder: string, path: string): string {
  const whole = posix.join(folder, path).replace(/\/$/, "");
  return whole === "." ? "" : whole;
}

export const relativeTo = (folder: string, path: string): string => (folder ? path.slice(folder.length + 1) : path);

/** Of `folders`, the innermost that is `path` or holds it. */
export function nearest(folders: readonly string[], path: string): string | undefined {
  return folders.includes(path) ? path : path === "" ? undefined : nearest(folders, folderOf(path));
}

/** Whether a folder is named by a list of workspace members, where `*` stays within a name and `!` takes away. */
export function isListed(patterns: readonly string[], folder: string): boolean {
  const matches = (pattern: string): boolean => {
    const escaped = joined("", pattern).replace(/[.+?^${}()|[\]\\]/g, "\\$&");
    return new RegExp(`^${escaped.replace(/\*+/g, (stars) => (stars === "*" ? "[^/]*" : ".*"))}$`).test(folder);
  };
  return patterns.some(matches) && !patterns.some((pattern) => pattern.startsWith("!") && matches(pattern.slice(1)));
}

export class Project {
  readonly tree: FileTree;
  readonly entries: ReadonlyMap<string, FileEntry & { size: number }>;
  private readonly texts = new Map<string, Promise<string>>();

  constructor(tree: FileTree) {
    this.tree = tree;
    this.entries = new Map(tree.files.map((file) => [file.path, file]));
  }

  has(path: string): boolean {
    return this.entries.has(path);
  }

  matching(pattern: RegExp): string[] {
    return [...this.entries.keys()].filter((path) => pattern.test(path)).sort();
  }

  /** The project's own files among those that match. */
  own(pattern: RegExp): string[] {
    return this.matching(pattern).filter((path) => !FOREIGN.test(path));
  }

  /** The file that a path leads to, through any links within the tree. */
  async resolved(path: string): Promise<string> {
    let current = path;
    for (let hops = 0; hops < MOST_LINKS && this.entries.get(current)?.kind === "link"; hops++)
      current = joined(folderOf(current), await this.stored(current));
    return current;
  }

  /** With no BOM and plain line ends. Empty if there is no such file. */
  async text(path: string): Promise<string> {
    const file = await this.resolved(path);
    return isRegular(this.entries.get(file)) ? this.stored(file) : "";
  }

  async json(path: string): Promise<Table> {
    return tableOf(parseJson(await this.text(path)));
  }

  async toml(path: string): Promise<Table> {
    const text = await this.text(path);
    try {
      return parseToml(text);
    } catch {
      return { unreadable: text };
    }
  }

  private stored(path: string): Promise<string> {
    const hash = this.entries.get(path)?.hash ?? "";
    return remember(this.texts, hash, async () =>
      new TextDecoder().decode((await this.tree.read([hash]))[0]).replace(/\r\n?/g, "\n"),
    );
  }
}
