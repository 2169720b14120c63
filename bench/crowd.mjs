// Agents in workspaces each add a function and an import to one file, and all land at once. Git merges the same files.
import assert from "node:assert/strict";
import { execFile, spawnSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { scratchFolder } from "./support/folders.mjs";
import { cosm, run } from "./support/programs.mjs";

const PATH = "tools.py";
const BASE = "import os\n\n\ndef home():\n    return os.getcwd()\n";
const MODULES =
  `abc argparse array ast base64 bisect calendar cmath codecs collections copy csv datetime decimal difflib
  enum fnmatch fractions functools glob hashlib heapq hmac html io itertools json math operator random re string`.split(
    /\s+/,
  );
const REFUSED = 3;

function prepare(trunk, module) {
  const folder = join(scratchFolder(), module);
  run(cosm(trunk, "workspace", "create", module, folder, "--agent", module));
  const edits = [
    { op: "add_import", path: PATH, spec: `import ${module}` },
    { op: "add", path: PATH, source: `def about_${module}():\n    return ${module}.__name__\n` },
  ];
  run({
    ...cosm(folder, "apply", "--file", "-", "-m", `Use ${module}`, "--agent", module),
    input: JSON.stringify(edits),
  });
  return { module, folder, text: readFileSync(join(folder, PATH), "utf8") };
}

async function lands({ module, folder }) {
  const [program, ...args] = cosm(folder, "land", "--agent", module).argv;
  return promisify(execFile)(program, args, { cwd: folder }).then(
    () => true,
    (error) => (error.code === REFUSED ? false : Promise.reject(error)),
  );
}

/** Merges each agent's file in turn. One that conflicts is left out, as a merge that is aborted would be. */
function gitConflicts(agents) {
  const cwd = scratchFolder();
  for (const name of ["base", "trunk"]) writeFileSync(join(cwd, name), BASE);
  let conflicts = 0;
  for (const { text } of agents) {
    writeFileSync(join(cwd, "theirs"), text);
    const { status, stdout, stderr } = spawnSync("git", ["merge-file", "-p", "trunk", "base", "theirs"], { cwd });
    assert.ok(status !== null && status < 128, `git merge-file failed: ${stderr}`);
    if (status === 0) writeFileSync(join(cwd, "trunk"), stdout);
    else conflicts++;
  }
  return conflicts;
}

export async function crowd({ quick }) {
  const trunk = scratchFolder();
  writeFileSync(join(trunk, PATH), BASE);
  run({ argv: ["git", "init", "--quiet"], cwd: trunk });
  run(cosm(trunk, "init"));
  const agents = MODULES.slice(0, quick ? 4 : 32).map((module) => prepare(trunk, module));
  const landed = await Promise.all(agents.map(lands));

  const result = join(scratchFolder(), "result");
  run(cosm(trunk, "materialize", result));
  const calls = agents.filter((_, at) => landed[at]).map(({ module }) => `tools.about_${module}()`);
  // Each call needs its function and its import, so this fails if a change that landed is not there.
  run({ argv: ["python3", "-B", "-c", ["import tools", ...calls].join("\n")], cwd: result });
  return [
    { label: `conflicts among ${agents.length} agents`, value: agents.length - calls.length, atMost: 0 },
    { label: "git's on the same edits", value: gitConflicts(agents) },
  ];
}
