// Usage: node bench/run.mjs [--quick] [--list] [NAME…]
import { cpus } from "node:os";
import { parseArgs } from "node:util";
import { accuracyOn } from "./accuracy.mjs";
import { crowd } from "./crowd.mjs";
import { dashboard } from "./dashboard.mjs";
import { editor } from "./editor.mjs";
import { effectCommands } from "./effect-commands.mjs";
import { ensemble } from "./ensemble.mjs";
import { fairness } from "./fairness.mjs";
import { fleetKills, fleetParallel } from "./fleet.mjs";
import { gitImport } from "./git-import.mjs";
import { history } from "./history.mjs";
import { agentKills, honesty } from "./honesty.mjs";
import { hooks } from "./hooks.mjs";
import { initAgainstPeer, smallInitAgainstPeer } from "./init.mjs";
import { mcp } from "./mcp.mjs";
import { memory } from "./memory.mjs";
import { prism } from "./prism.mjs";
import { queue } from "./queue.mjs";
import { remote } from "./remote.mjs";
import { retrieval } from "./retrieval.mjs";
import { scaling } from "./scaling.mjs";
import { server } from "./server.mjs";
import { serverFaults } from "./server-faults.mjs";
import { signals } from "./signals.mjs";
import { startup } from "./startup.mjs";
import { clearScratch } from "./support/folders.mjs";
import { PROJECTS } from "./support/projects.mjs";
import { isMissed, rowText } from "./support/report.mjs";
import { throughput } from "./throughput.mjs";
import { tokensOn } from "./tokens.mjs";
import { warm } from "./warm.mjs";

const onEachProject = (prefix, benchmarkOn) =>
  Object.fromEntries(Object.keys(PROJECTS).map((name) => [`${prefix}:${name}`, benchmarkOn(name)]));

/** Each takes `{ quick }`, and gives the rows of `support/report.mjs`. */
const BENCHMARKS = {
  ...onEachProject("init", smallInitAgainstPeer),
  "init:effect": initAgainstPeer("effect", { time: 1 / 4, memory: 1 / 2 }),
  "init:python": initAgainstPeer("python"),
  "init:go": initAgainstPeer("go"),
  memory,
  warm,
  editor,
  mcp,
  scaling,
  "effect-commands": effectCommands,
  startup,
  remote,
  hooks,
  crowd,
  throughput,
  fairness,
  queue,
  history,
  "git-import": gitImport,
  retrieval,
  honesty,
  "agent-kills": agentKills,
  server,
  "server-faults": serverFaults,
  dashboard,
  signals,
  prism,
  ensemble,
  "fleet:kills": fleetKills,
  "fleet:parallel": fleetParallel,
  ...onEachProject("accuracy", accuracyOn),
  ...onEachProject("tokens", tokensOn),
};

const { values, positionals } = parseArgs({
  options: { quick: { type: "boolean" }, list: { type: "boolean" } },
  allowPositionals: true,
});
const names = Object.keys(BENCHMARKS);
const isNamed = (name, given) => name === given || name.startsWith(`${given}:`);
const unknown = positionals.find((given) => !names.some((name) => isNamed(name, given)));
if (unknown || values.list) {
  console.log(`${unknown ? `There is no benchmark ${unknown}. ` : ""}The benchmarks are: ${names.join(", ")}`);
  process.exit(unknown ? 2 : 0);
}

console.log(`Node ${process.version}, ${process.platform}, ${cpus().length} × ${cpus()[0]?.model}`);
for (const name of names) {
  if (positionals.length > 0 && !positionals.some((given) => isNamed(name, given))) continue;
  console.log(`\n${name}`);
  try {
    for (const row of await BENCHMARKS[name](values)) {
      const judged = values.quick ? { ...row, atMost: undefined, atLeast: undefined } : row;
      console.log(`  ${rowText(judged)}`);
      if (isMissed(judged)) process.exitCode = 1;
    }
  } finally {
    clearScratch();
  }
}
