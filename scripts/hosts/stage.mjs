// A scratch project, home and PATH, in which a host's program is run against scripts.
import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { startModelServer } from "./model-server.mjs";

export const PRICES = `def tax(amount):
    return amount // 10


def discount(amount):
    return 0


def total(items):
    return sum(items) + tax(sum(items))
`;

export function writeFiles(folder, files) {
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), text, { mode: text.startsWith("#!") ? 0o755 : 0o644 });
  }
}

export function stageIn(folder, { host, program, binary, cosmFile }) {
  const project = join(folder, "shop");
  const run = `"${process.execPath}" "${cosmFile}" "$@"`;
  writeFiles(folder, {
    "shop/prices.py": PRICES.replaceAll("\n", "\r\n"),
    "home/.gitconfig": "[user]\nname = Owner\nemail = owner@example.com\n",
    "tmp/.keep": "",
    "events/.keep": "",
    // It keeps a copy of what each hook is told.
    "bin/cosm": `#!/bin/sh\nif [ "$1" = hook ]; then tee "${folder}/events/$(date +%s%N)" | ${run}; else exec ${run}; fi\n`,
  });
  const plainPath = `${dirname(process.execPath)}:/usr/bin:/bin`;
  const env = { PATH: `${folder}/bin:${plainPath}`, HOME: join(folder, "home"), TMPDIR: join(folder, "tmp") };
  const exec = (name, ...args) => execFileSync(name, args, { cwd: project, env, encoding: "utf8", stdio: "pipe" });
  const cosm = (...args) => JSON.parse(exec("cosm", "--json", ...args));
  exec("git", "init", "--quiet");
  cosm("setup", host);
  exec("git", "add", ".");
  exec("git", "commit", "--quiet", "--message", "Begin");
  cosm("init");

  /** Runs the program until it ends. `converse` may write to its input. */
  async function session(scripts, { hasCosm = true, args, converse = (child) => child.stdin.end(), ...options } = {}) {
    const server = await startModelServer(scripts);
    writeFiles(env.HOME, program.home(server.url, project));
    const prompt = `Tidy the prices\n[script:${Object.keys(scripts)[0]}]`;
    const child = spawn(binary, args ?? program.args({ prompt, project, ...options }), {
      cwd: project,
      env: { ...env, ...(!hasCosm && { PATH: plainPath }), ...program.env(server.url) },
      timeout: 180_000,
    });
    let output = "";
    const hear = (chunk) => {
      output += chunk;
    };
    for (const stream of [child.stdout, child.stderr]) stream.on("data", hear);
    await Promise.all([once(child, "close"), converse(child)]);
    server.close();
    if (server.failures.length > 0) throw server.failures[0];
    assert.deepEqual([...server.finished].sort(), Object.keys(scripts).sort(), output);
    if (hasCosm) assert.doesNotMatch(output, /hook failed|hook: \w+ Failed/);
  }

  const file = join(project, "prices.py");
  const events = () =>
    readdirSync(join(folder, "events"))
      .filter((name) => /^\d/.test(name))
      .sort()
      .map((name) => JSON.parse(readFileSync(join(folder, "events", name), "utf8").replaceAll(folder, "")));
  return { host, program, cosm, session, file, events, text: () => readFileSync(file, "utf8") };
}
