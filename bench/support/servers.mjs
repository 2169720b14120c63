// Real `topocosm serve` processes, a universe on them, and agents that use its HTTP API.
import { execFile, spawn } from "node:child_process";
import { randomBytes, randomUUID } from "node:crypto";
import { once } from "node:events";
import { mkdirSync, openSync, writeFileSync } from "node:fs";
import { Agent, request } from "node:http";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { scratchFolder } from "./folders.mjs";
import { cosm, run } from "./programs.mjs";

const TOPOCOSM = fileURLToPath(new URL("../../dist/topocosm.js", import.meta.url));
export const TOKEN = randomBytes(24).toString("hex");
const UNIVERSE = "bench";
const FUNCTIONS_PER_FILE = 10;

/** `storage` is `["--database", URL]` or `["--data", FOLDER]`. */
export async function startServer(storage, port = 0) {
  const log = join(scratchFolder(), "server.log");
  const child = spawn(process.execPath, [TOPOCOSM, "--json", "serve", "--port", port, ...storage], {
    env: { ...process.env, TOPOCOSM_ADMIN_TOKEN: TOKEN },
    stdio: ["ignore", "pipe", openSync(log, "w")],
  });
  const kill = () => child.kill("SIGKILL");
  process.on("exit", kill);
  const exited = once(child, "exit").finally(() => process.off("exit", kill));
  const [greeting] = await Promise.race([once(child.stdout, "data"), exited]);
  const url = /http:[^"]+/.exec(String(greeting))?.[0];
  if (!url) throw new Error(`topocosm did not start: ${greeting}`);
  return {
    url,
    isRunning: () => child.exitCode === null && child.signalCode === null,
    async stop(signal = "SIGTERM") {
      child.kill(signal);
      await exited;
    },
  };
}

const fileOf = (step) => `src/part${Math.floor(step / FUNCTIONS_PER_FILE)}.ts`;
export const symbolOf = (step) => `${fileOf(step)}#step${step}`;
export const sourceOf = (step, value) =>
  `export function step${step}(n: number): number {\n  return n + ${value};\n}\n`;

/** Pushes a universe of `count` functions, ten to a file with a caller of them all. */
export async function pushUniverse(url, count) {
  const folder = scratchFolder();
  mkdirSync(join(folder, "src"));
  for (let first = 0; first < count; first += FUNCTIONS_PER_FILE) {
    const steps = Array.from({ length: FUNCTIONS_PER_FILE }, (_, at) => first + at);
    const total = `export function total${first}(): number {\n  return ${steps.map((step) => `step${step}(1)`).join(" + ")};\n}\n`;
    writeFileSync(join(folder, fileOf(first)), [...steps.map((step) => sourceOf(step, 0)), total].join("\n"));
  }
  // The scratch folder may be inside this checkout; a repository of its own keeps the universe out of that one.
  run({ argv: ["git", "init", "--quiet"], cwd: folder });
  const env = { ...process.env, COSM_TOKEN: TOKEN, XDG_CONFIG_HOME: scratchFolder() };
  for (const args of [["init"], ["push", `${url}/${UNIVERSE}`]]) {
    // This process must stay free meanwhile: it may be the proxy in front of the database.
    const [program, ...argv] = cosm(folder, ...args).argv;
    await promisify(execFile)(program, argv, { cwd: folder, env });
  }
}

/** One agent with a connection of its own. A refusal is thrown with its `code` and `status`. */
export function connectAgent(name) {
  const agent = new Agent({ keepAlive: true, maxSockets: 1 });
  const send = async (url, path, method, body, key) => {
    const headers = { authorization: `Bearer ${TOKEN}`, "cosm-agent": name, ...(key && { "idempotency-key": key }) };
    const sent = request(`${url}/api/universes/${UNIVERSE}/${path}`, { agent, method, headers });
    // An error after the answer has begun is met in reading it.
    sent.on("error", () => {});
    return (await once(sent.end(body), "response"))[0];
  };
  return {
    name,
    async run(url, operation, input = {}, key = randomUUID()) {
      const response = await send(url, `operations/${operation}`, "POST", JSON.stringify(input), key);
      const answer = JSON.parse(await text(response));
      if (response.statusCode < 300) return answer;
      throw Object.assign(new Error(answer.error.message), answer.error, { status: response.statusCode });
    },
    /** The event stream from the first event on, which takes this agent's connection. */
    events: (url) => send(url, "events?after=0", "GET"),
    close: () => agent.destroy(),
  };
}
