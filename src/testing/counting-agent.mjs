// Adds one to the number that `count` returns, ROUNDS times, and appends each thing that it did to HISTORY.
// Usage: node counting-agent.mjs AGENT leasing|hopeful ROUNDS HISTORY
import { appendFileSync } from "node:fs";
import { openUniverse } from "#dist/index.js";

const [agent, manner, rounds, history] = process.argv.slice(2);
const cosm = await openUniverse(".", { agent });
const note = (event) => appendFileSync(history, `${JSON.stringify({ agent, ...event })}\n`);

async function addOne() {
  const value = Number(/\d+/.exec((await cosm.run("show", { symbol: "count" })).source)) + 1;
  const source = `def count():\n    return ${value}\n`;
  const { revision, changed } = await cosm.run("edit", { symbol: "count", source, intent: `Count to ${value}` });
  note({ event: changed ? "wrote" : "repeated", value, revision });
}

async function tryToAddOne() {
  try {
    await addOne();
  } catch (error) {
    if (error.code !== "stale" && error.code !== "leased") throw error;
    note({ event: error.code });
    await tryToAddOne();
  }
}

for (let round = 0; round < Number(rounds); round++) {
  if (manner === "hopeful") {
    await tryToAddOne();
    continue;
  }
  const { leases } = await cosm.run("lease.acquire", { symbols: ["count"], ttl: 3600, wait: 3600 });
  // Both notes are written while the lease is held, so two holders would show as overlapping.
  note({ event: "granted", token: leases[0].token });
  await addOne();
  note({ event: "releasing" });
  await cosm.run("lease.release", {});
}
await cosm.close();
