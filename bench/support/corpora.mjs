// Real code, from the toolchains and from npm.
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { scratchFolder } from "./folders.mjs";
import { installed, run } from "./programs.mjs";

const answerOf = (...argv) => run({ argv }).trim();

const CORPORA = {
  effect: { root: () => join(installed("effect", { name: "effect", version: "4.2.1" }), "src"), files: /\.ts$/ },
  python: {
    root: () => answerOf("python3", "-c", "import sysconfig; print(sysconfig.get_path('stdlib'))"),
    files: /\.py$/,
    skip: /^(site|dist)-packages$/,
  },
  // cmd holds the compiler and the tools, which are not the standard library.
  go: {
    root: () => join(answerOf("go", "env", "GOROOT"), "src"),
    files: /(\.go|^go\.mod)$/,
    skip: /^cmd$|(^|\/)testdata$/,
  },
};

function* pathsIn(root, corpus, folder = "") {
  const entries = readdirSync(join(root, folder), { withFileTypes: true });
  entries.sort((left, right) => (left.name < right.name ? -1 : 1));
  // A folder's own files come first, so that any part of a corpus has its manifest.
  for (const entry of entries) if (entry.isFile() && corpus.files.test(entry.name)) yield join(folder, entry.name);
  for (const entry of entries) {
    const path = join(folder, entry.name);
    if (entry.isDirectory() && !corpus.skip?.test(path)) yield* pathsIn(root, corpus, path);
  }
}

/**
 * Copies a corpus's source files into a new git repository, which the peer needs. With `files` or `lines` it stops on
 * reaching that many; the paths in `including` are taken first.
 */
export function copyCorpus(name, { files = Infinity, lines = Infinity, including = [] } = {}) {
  const root = CORPORA[name].root();
  const copy = { folder: scratchFolder(), files: 0, lines: 0 };
  for (const path of new Set([...including, ...pathsIn(root, CORPORA[name])])) {
    if (copy.files >= files || copy.lines >= lines) break;
    const bytes = readFileSync(join(root, path));
    mkdirSync(dirname(join(copy.folder, path)), { recursive: true });
    writeFileSync(join(copy.folder, path), bytes);
    copy.files++;
    copy.lines += bytes.toString("latin1").split("\n").length - 1;
  }
  run({ argv: ["git", "init", "--quiet"], cwd: copy.folder });
  const size = `${copy.files.toLocaleString("en-US")} files, ${copy.lines.toLocaleString("en-US")} lines`;
  return { ...copy, size };
}
