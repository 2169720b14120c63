// Importing Flask's whole history. COSM_BENCH_FLASK names a clone to use instead of fetching one.
import { existsSync, readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { cache, scratchFolder } from "./support/folders.mjs";
import { timeAndPeak } from "./support/measure.mjs";
import { cosm, run } from "./support/programs.mjs";

const FLASK = "https://github.com/pallets/flask.git";

const git = (...args) => run({ argv: ["git", ...args] }).trim();

function flask() {
  const folder = process.env.COSM_BENCH_FLASK || join(cache, "flask.git");
  if (!existsSync(folder)) git("clone", "--bare", FLASK, folder);
  return folder;
}

function megabytesIn(folder, names) {
  const files = readdirSync(folder).filter((name) => names.test(name));
  return files.reduce((bytes, name) => bytes + statSync(join(folder, name)).size, 0) / 1e6;
}

export function gitImport({ quick }) {
  // A fresh clone's pack holds just what is imported, whatever else the source has.
  const [source, folder] = [scratchFolder(), scratchFolder()];
  git("clone", "--bare", "--no-local", ...(quick ? ["--single-branch", "--branch", "0.2"] : []), flask(), source);
  const { seconds, megabytes } = timeAndPeak(cosm(folder, "git", "import", source));
  const commits = Number(git("-C", source, "rev-list", "--all", "--count")).toLocaleString("en-US");
  const pack = ["git's pack", megabytesIn(join(source, "objects", "pack"), /\.pack$/)];
  const size = megabytesIn(join(folder, ".cosm"), /^universe\.db/);
  return [
    { label: `importing ${commits} commits of Flask`, unit: "s", value: seconds, atMost: 120 },
    { label: "peak memory of that import", unit: "MB", value: megabytes, atMost: 1000 },
    { label: "the universe", unit: "MB", value: size, against: pack, atMost: 5 },
  ];
}
