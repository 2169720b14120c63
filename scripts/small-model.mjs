// One run of `cosm agent` with a real model, served on loopback by llama.cpp. It fails only on a false success.
// Usage: node scripts/small-model.mjs MODEL.gguf [flags for llama-server]   (see docs/own-agent.md)
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { runnerImport } from "vite";

const fromHere = (path) => fileURLToPath(new URL(path, import.meta.url));
const { BROKEN_SUM, TASK } = (await runnerImport(fromHere("../src/testing/scripted-models.ts"))).module;

async function freePort() {
  const probe = createServer().listen(0, "127.0.0.1");
  await once(probe, "listening");
  const { port } = probe.address();
  await once(probe.close(), "close");
  return port;
}

const [weights, ...flags] = process.argv.slice(2);
if (!weights) throw new Error("Usage: node scripts/small-model.mjs MODEL.gguf [flags for llama-server]");
const port = await freePort();
const url = `http://127.0.0.1:${port}`;
const serving = ["-m", weights, "--host", "127.0.0.1", "--port", port, "-t", 1, "-np", 1, "-c", 8192, "--seed", 1];
const server = spawn("llama-server", [...serving.map(String), "--jinja", ...flags], { stdio: "ignore" });
const home = mkdtempSync(join(tmpdir(), "cosm-small-model-"));
const cwd = join(home, "project");
const env = { ...process.env, COSM_COMPATIBLE_BASE_URL: `${url}/v1`, XDG_CONFIG_HOME: home, XDG_STATE_HOME: home };
const node = (words, stdio) => spawnSync(process.execPath, words, { cwd, env, stdio, encoding: "utf8" });
const cosm = (words, stdio) => node([fromHere("../dist/cosm.js"), ...words], stdio);

try {
  while (!(await fetch(`${url}/health`).catch(() => undefined))?.ok) {
    if (server.exitCode !== null) throw new Error(`llama-server ended with status ${server.exitCode}`);
    await sleep(200);
  }
  mkdirSync(cwd);
  for (const [path, text] of Object.entries(BROKEN_SUM)) writeFileSync(join(cwd, path), text);
  cosm(["init"]);
  const { status } = cosm(["agent", TASK, "--model", "compatible:small", "--max-steps", "4", "--max-output", "96"]);
  const [run] = JSON.parse(cosm(["history", "--json"]).stdout).runs;
  cosm(["history", run.run_id], "inherit");
  writeFileSync(join(cwd, "sum.test.js"), BROKEN_SUM["sum.test.js"]);
  const passes = node(["sum.test.js"]).status === 0;
  console.log(`\ncosm agent exited ${status}. The original tests ${passes ? "pass" : "fail"} on the trunk.`);
  process.exitCode = status === 0 && !passes ? 1 : 0;
} finally {
  server.kill();
  rmSync(home, { recursive: true });
}
