// Git's objects as bytes: naming them, reading them and making them.
import { createHash } from "node:crypto";
import { pathBytes, pathName } from "../../model/path-bytes.ts";
import type { TreeEntry } from "../../store/trees.ts";

export type ObjectFormat = "sha1" | "sha256";
export type ObjectType = "blob" | "tree" | "commit" | "tag";

export interface GitObject {
  type: ObjectType;
  bytes: Uint8Array;
}

export const DIGITS: Record<ObjectFormat, number> = { sha1: 40, sha256: 64 };

export const formatOf = (gitHash: string): ObjectFormat => (gitHash.length === DIGITS.sha1 ? "sha1" : "sha256");

const asBuffer = (bytes: Uint8Array): Buffer => Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);

export function gitHashOf(format: ObjectFormat, { type, bytes }: GitObject): string {
  return createHash(format).update(`${type} ${bytes.length}\0`).update(bytes).digest("hex");
}

/** Here `hash` is git's. */
export interface GitTreeEntry extends TreeEntry {
  name: string;
}

const MODES: Record<TreeEntry["kind"], string> = {
  file: "100644",
  executable: "100755",
  link: "120000",
  folder: "40000",
  submodule: "160000",
};

/** As git does, goes by the type's bits and the owner's run bit alone. */
function kindOf(mode: number): TreeEntry["kind"] {
  const type = mode & 0o170000;
  if (type === 0o100000) return mode & 0o100 ? "executable" : "file";
  if (type === 0o120000) return "link";
  return type === 0o040000 ? "folder" : "submodule";
}

export function parseTree(format: ObjectFormat, tree: Uint8Array): GitTreeEntry[] {
  const bytes = asBuffer(tree);
  const entries: GitTreeEntry[] = [];
  for (let at = 0; at < bytes.length; ) {
    const space = bytes.indexOf(" ", at);
    const nul = bytes.indexOf(0, space);
    const end = nul + 1 + DIGITS[format] / 2;
    if (space < 0 || nul < 0 || end > bytes.length) break;
    const kind = kindOf(Number.parseInt(bytes.toString("latin1", at, space), 8));
    entries.push({ name: pathName(bytes.subarray(space + 1, nul)), kind, hash: bytes.toString("hex", nul + 1, end) });
    at = end;
  }
  return entries;
}

export function encodeTree(entries: readonly GitTreeEntry[]): Buffer {
  const lines = entries.map(({ name, kind, hash }) => {
    const bytes = pathBytes(name).toString("latin1");
    // Git sorts a folder as if its name ended with a slash.
    const key = kind === "folder" ? `${bytes}/` : bytes;
    return { key, line: `${MODES[kind]} ${bytes}\0${Buffer.from(hash, "hex").toString("latin1")}` };
  });
  lines.sort((left, right) => (left.key < right.key ? -1 : 1));
  return Buffer.from(lines.map(({ line }) => line).join(""), "latin1");
}

export interface GitCommit {
  tree: string;
  parents: string[];
  author: string;
  time: string;
  message: string;
}

/** What a commit's or a tag's header says under `key`. */
export function headerValues(object: Uint8Array, key: string): string[] {
  const bytes = asBuffer(object);
  const end = bytes.indexOf("\n\n");
  const lines = bytes.toString("latin1", 0, end < 0 ? bytes.length : end).split("\n");
  return lines.filter((line) => line.startsWith(`${key} `)).map((line) => line.slice(key.length + 1));
}

/** Only what people read is decoded, so a wrong encoding costs no bytes. */
function decode(bytes: Uint8Array, encoding = "utf-8"): string {
  try {
    return new TextDecoder(encoding).decode(bytes);
  } catch {
    return new TextDecoder().decode(bytes);
  }
}

export function parseCommit(commit: Uint8Array): GitCommit {
  const [encoding] = headerValues(commit, "encoding");
  const [author = ""] = headerValues(commit, "author");
  const [, name = "", email = "", seconds = "0"] = /^([^<]*)<([^>]*)>? *(\d{1,11}\b)?/.exec(author) ?? [];
  const end = asBuffer(commit).indexOf("\n\n");
  return {
    tree: headerValues(commit, "tree")[0] ?? "",
    parents: [...new Set(headerValues(commit, "parent"))],
    author: decode(Buffer.from(name, "latin1"), encoding).trim() || email || "unknown",
    time: new Date(Number(seconds) * 1000).toISOString(),
    message: end < 0 ? "" : decode(commit.subarray(end + 2), encoding),
  };
}

export function encodeCommit({ tree, parents, author, time, message }: GitCommit): Buffer {
  const name = author.replace(/[<>\p{Cc}]/gu, "").trim() || "unknown";
  const seconds = Math.max(0, Math.floor(Date.parse(time) / 1000));
  const who = `${name} <${name.replace(/[^\w.+-]+/g, "-")}@cosm.invalid> ${seconds} +0000`;
  const header = [`tree ${tree}`, ...parents.map((parent) => `parent ${parent}`), `author ${who}`, `committer ${who}`];
  return Buffer.from(`${header.join("\n")}\n\n${message}`);
}
