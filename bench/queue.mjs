// Eight agents land on a trunk that takes only verified changes, through the real command and the real sandbox.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { initUniverse, openUniverse } from "../dist/index.js";
import { scratchFolder } from "./support/folders.mjs";
import { cosm, run } from "./support/programs.mjs";

const PARTS = Array.from({ length: 8 }, (_, at) => `part${at + 1}`);
const GATE_MS = 3000;
const partOf = (name, value) => `export function ${name}() {\n  return "${value}";\n}\n`;

const FILES = {
  "package.json": '{ "type": "module", "scripts": { "test": "node check.js" } }\n',
  "parts.js": PARTS.map((name) => partOf(name, "plain")).join("\n"),
  "check.js": `import * as parts from "./parts.js";
setTimeout(() => process.exit(Object.values(parts).some((part) => part() === "broken") ? 1 : 0), ${GATE_MS});
`,
};

/** Each part is changed on a branch of its name. */
async function gatedTrunk(culprit) {
  const folder = join(scratchFolder(), "trunk");
  mkdirSync(folder);
  for (const [path, text] of Object.entries(FILES)) writeFileSync(join(folder, path), text);
  // The scratch folder may be inside this checkout; a repository of its own keeps the universe out of that one.
  run({ argv: ["git", "init", "--quiet"], cwd: folder });
  await initUniverse(folder, { agent: "bench" });
  const trunk = await openUniverse(folder);
  await trunk.run("config", { key: "trunk.verified", value: "true" }, { agent: "bench" });
  for (const agent of PARTS) {
    const { path } = await trunk.run("workspace.create", { name: agent, dir: join(folder, "..", agent) }, { agent });
    const own = await openUniverse(path);
    const source = partOf(agent, agent === culprit ? "broken" : "new");
    await own.run("edit", { symbol: agent, source, intent: "Benchmark" }, { agent });
    await own.close();
  }
  const land = (agent) => {
    const [program, ...args] = cosm(folder, "land", "--agent", agent).argv;
    return spawn(program, args, { cwd: join(folder, "..", agent), stdio: "ignore" });
  };
  const joinAll = async () => {
    for (const agent of PARTS) await trunk.run("land", { branch: agent, wait: false }, { agent });
  };
  return { trunk, land, joinAll };
}

const landAll = ({ land }) => Promise.all(PARTS.map((agent) => once(land(agent), "close")));

async function eventsOf({ universe }, name) {
  const { events } = await universe.events({ after: 0 });
  return events.filter(({ signal }) => signal.payload.snapshot.event === name).length;
}

async function scenario(culprit, drive) {
  const site = await gatedTrunk(culprit);
  try {
    await drive(site);
    const landed = await eventsOf(site.trunk, "queue.landed");
    if (landed !== PARTS.length - (culprit ? 1 : 0)) throw new Error(`${landed} of the changes landed`);
    return await eventsOf(site.trunk, "evidence.recorded");
  } finally {
    await site.trunk.close();
  }
}

async function waitingAlready(site) {
  await site.joinAll();
  await landAll(site);
}

async function killingTheRunner(site) {
  await site.joinAll();
  const runner = site.land(PARTS[0]);
  while ((await eventsOf(site.trunk, "queue.claimed")) === 0) await site.trunk.universe.events({ waitMs: 200 });
  await new Promise((resolve) => setTimeout(resolve, GATE_MS / 2));
  runner.kill("SIGKILL");
  await once(site.land(PARTS[1]), "close");
}

export async function queue({ quick }) {
  const unit = "gate runs";
  const rows = [{ label: "eight waiting", unit, value: await scenario(undefined, waitingAlready), atMost: 2 }];
  if (quick) return rows;
  return [
    ...rows,
    { label: "eight that arrive together", unit, value: await scenario(undefined, landAll), atMost: 2 },
    { label: "eight, of which the third fails", unit, value: await scenario("part3", waitingAlready) },
    { label: "eight, after their runner is killed", unit, value: await scenario(undefined, killingTheRunner) },
  ];
}
