// How often a search for a commit's message finds a symbol that the commit went on to change.
// It needs @huggingface/transformers (docs/retrieval.md). COSM_BENCH_COBRA and COSM_BENCH_CLICK name clones to use.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { initUniverse, openUniverse } from "../dist/index.js";
import { cache, scratchFolder } from "./support/folders.mjs";
import { run } from "./support/programs.mjs";

const REPOSITORIES = {
  cobra: { url: "https://github.com/spf13/cobra.git", sources: "*.go" },
  click: { url: "https://github.com/pallets/click.git", sources: "*.py" },
};
const WAYS = { words: "words", embeddings: "meaning", hybrid: undefined };
const COMMITS = 100;
/** A commit that changes more is a sweep, which any ten results would hit. */
const MOST_CHANGED = 20;

const git = (...args) => run({ argv: ["git", ...args] }).trim();

function cloneOf(name) {
  const source = process.env[`COSM_BENCH_${name.toUpperCase()}`] || join(cache, `${name}.git`);
  if (!existsSync(source)) git("clone", "--bare", REPOSITORIES[name].url, source);
  // Checking out writes an index, which a clone that was only lent must not get.
  const own = scratchFolder();
  git("clone", "--bare", "--shared", source, own);
  return own;
}

/** Oldest first, so that one tree is much like the next and its vectors are reused. */
function commitsOf(clone, sources, count) {
  const format = "--format=%H %P%n%B%x00";
  const log = git("-C", clone, "log", "--no-merges", "--topo-order", "--reverse", `-${count}`, format, "--", sources);
  return log.split("\0").flatMap((entry) => {
    const [head, ...lines] = entry.trim().split("\n");
    const [hash, parent] = head.split(" ");
    return parent ? { hash, parent, query: lines.filter((line) => !/^[\w-]+-by:/i.test(line)).join("\n") } : [];
  });
}

/** For each commit that changes symbols, which ways had one of them in their top ten. */
async function trialsOn(name, count) {
  const [clone, folder] = [cloneOf(name), scratchFolder()];
  const checkOut = (commit) => git("--git-dir", clone, "--work-tree", folder, "read-tree", "--reset", "-u", commit);
  git("-C", folder, "init", "--quiet");
  await initUniverse(folder);
  const open = await openUniverse(folder);
  const asItIs = { intent: "Import", allowSyntaxErrors: true, allowSecrets: true, allowMarkers: true, force: true };
  const trials = [];
  for (const { hash, parent, query } of commitsOf(clone, REPOSITORIES[name].sources, count)) {
    checkOut(parent);
    await open.run("commit", { ...asItIs, revert: true });
    await open.run("embed", {});
    const found = [];
    for (const [way, by] of Object.entries(WAYS)) {
      const { results, warnings } = await open.run("search", { query, by, limit: 10 });
      if (warnings) throw new Error(warnings[0].message);
      found.push([way, results]);
    }
    checkOut(hash);
    const { changes } = await open.run("status", {});
    const changed = changes.flatMap(({ op, address, from }) => (address && op !== "added" ? (from ?? address) : []));
    if (changed.length === 0 || changed.length > MOST_CHANGED) continue;
    const hits = found.map(([way, results]) => [way, results.some(({ address }) => changed.includes(address))]);
    trials.push(Object.fromEntries(hits));
  }
  await open.close();
  return trials;
}

function rowsOf(name, trials) {
  const count = (holds) => trials.filter(holds).length;
  const share = (way) => (100 * count((trial) => trial[way])) / trials.length;
  const rival = share("words") >= share("embeddings") ? "words" : "embeddings";
  return [
    ...["words", "embeddings"].map((way) => ({ label: `${name}, by ${way}`, unit: "%", value: share(way) })),
    {
      label: `${name}, by the hybrid, of ${trials.length} commits`,
      unit: "%",
      value: share("hybrid"),
      against: [rival, share(rival)],
      atLeast: 1,
    },
    { label: `${name}, found by the hybrid and not by words`, value: count(({ hybrid, words }) => hybrid && !words) },
    { label: `${name}, found by words and not by the hybrid`, value: count(({ hybrid, words }) => words && !hybrid) },
  ];
}

export async function retrieval({ quick }) {
  const chosen = process.env.COSM_MODEL_EMBEDDING_SMALL;
  process.env.COSM_MODEL_EMBEDDING_SMALL = "local:Xenova/all-MiniLM-L6-v2";
  try {
    const rows = [];
    for (const name of Object.keys(REPOSITORIES))
      rows.push(...rowsOf(name, await trialsOn(name, quick ? 10 : COMMITS)));
    return rows;
  } finally {
    process.env.COSM_MODEL_EMBEDDING_SMALL = chosen ?? "";
  }
}
