// Git's conversions between a working file and what it stores: line ends, `ident`, encodings and filters.
// Git does them itself, a batch at a time, with an index and objects that are thrown away.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathBytes } from "../../model/path-bytes.ts";
import { type Blob, pathList, readIndex, withScratchIndex } from "./index-file.ts";
import type { GitCheckout } from "./refs.ts";

const UNCOMPRESSED = ["-c", "core.looseCompression=0"];

/** What `git add` would store for these working files. One that has gone meanwhile is left out. */
export function cleanForms({ top, commonDir }: GitCheckout, paths: readonly string[]): Map<string, Buffer> {
  const wanted = new Set(paths);
  // Git leaves line ends alone in a file that was committed with CRLF, which it learns from the index.
  const staged = new Map([...readIndex(top).blobs].filter(([path, blob]) => wanted.has(path) && blob.startsWith("10")));
  return withScratchIndex(top, join(commonDir, "objects"), ({ git, put }) => {
    put(staged);
    git([...UNCOMPRESSED, "update-index", "--add", "--remove", "--replace", "-z", "--stdin"], pathList(paths));
    const { blobs } = readIndex(top, git(["ls-files", "-z", "--stage"]));
    const output = git(["cat-file", "--batch"], [...blobs.values()].map((blob) => `${blob.split(" ")[1]}\n`).join(""));
    const forms = new Map<string, Buffer>();
    let at = 0;
    for (const path of blobs.keys()) {
      const start = output.indexOf("\n", at) + 1;
      const end = start + Number(output.toString("latin1", at, start).split(" ")[2]);
      forms.set(path, output.subarray(start, end));
      at = end + 1;
    }
    return forms;
  });
}

/** What `git checkout` would write for these stored files. */
export function workingForms(
  { top, commonDir }: GitCheckout,
  files: ReadonlyMap<string, Uint8Array>,
): Map<string, Buffer> {
  if (files.size === 0) return new Map();
  return withScratchIndex(top, join(commonDir, "objects"), ({ folder, git, put }) => {
    const copies = [...files.values()].map((bytes, at) => {
      writeFileSync(join(folder, `${at}.in`), bytes);
      return `${join(folder, `${at}.in`)}\n`;
    });
    const hashes = git([...UNCOMPRESSED, "hash-object", "-w", "--no-filters", "--stdin-paths"], copies.join(""))
      .toString()
      .split("\n");
    put(new Map([...files.keys()].map((path, at): [string, Blob] => [path, `100644 ${hashes[at]}`])));
    const prefix = `${folder}/out/`;
    git(["checkout-index", "--all", `--prefix=${prefix}`]);
    return new Map(
      [...files.keys()].map((path) => [path, readFileSync(Buffer.concat([Buffer.from(prefix), pathBytes(path)]))]),
    );
  });
}
