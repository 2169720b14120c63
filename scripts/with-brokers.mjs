// Runs a command with what the tests of Signals need, fetched once: node scripts/with-brokers.mjs npm test
// COSM_TEST_KAFKA_JARS names Kafka's jars, and COSM_TEST_PEER_PYTHON a Python that has Cosmonapse. With --fetch in
// place of a command, it only fetches. It imports no package, so that it can run while `npm ci` does.
import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";

const PEER = "cosmonapse[nats]==0.1.14";
const POM = fileURLToPath(new URL("brokers/pom.xml", import.meta.url));
const CACHE = join(process.env.XDG_CACHE_HOME || join(homedir(), ".cache"), "cosm-tests");

const run = (program, ...args) => promisify(execFile)(program, args, { maxBuffer: 1 << 26 });

/** The folder, filled unless it already holds what `recipe` describes. */
async function cached(name, recipe, fill) {
  const folder = join(CACHE, name);
  const stamp = join(folder, "recipe");
  if (existsSync(stamp) && readFileSync(stamp, "utf8") === recipe) return folder;
  rmSync(folder, { recursive: true, force: true });
  mkdirSync(folder, { recursive: true });
  await fill(folder);
  writeFileSync(stamp, recipe);
  return folder;
}

const NEEDS = {
  COSM_TEST_KAFKA_JARS: () =>
    cached("kafka", readFileSync(POM, "utf8"), (folder) =>
      run(
        "mvn",
        "--batch-mode",
        "--quiet",
        "--file",
        POM,
        "dependency:copy-dependencies",
        `-DoutputDirectory=${folder}`,
      ),
    ),
  COSM_TEST_PEER_PYTHON: async () => {
    const python = (folder) => join(folder, "bin", "python");
    const venv = await cached("peer", PEER, async (folder) => {
      await run("python3", "-m", "venv", folder);
      await run(python(folder), "-m", "pip", "install", "--quiet", "--disable-pip-version-check", PEER);
    });
    return python(venv);
  },
};

/** Without it, its tests are skipped on a laptop. In CI they would fail, so this fails first. */
async function provide([variable, fetch]) {
  try {
    process.env[variable] ||= await fetch();
  } catch (error) {
    process.stderr.write(`Could not fetch what ${variable} names: ${error.message}\n${error.stdout ?? ""}\n`);
    if (process.env.CI) process.exit(1);
  }
}

const [command, ...args] = process.argv.slice(2);
if (!command) {
  process.stderr.write("Usage: node scripts/with-brokers.mjs COMMAND [ARGUMENT...], or --fetch\n");
  process.exit(2);
}

await Promise.all(Object.entries(NEEDS).map(provide));
if (command !== "--fetch") {
  const child = spawn(command, args, { stdio: "inherit" });
  for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => child.kill(signal));
  const [code] = await once(child, "exit");
  process.exitCode = code ?? 1;
}
