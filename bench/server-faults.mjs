// Agents count under leases through two servers, while servers are killed, PostgreSQL crashes and connections are cut.
// COSM_BENCH_SEED chooses the faults. When each lands still depends on the machine.
import { createHash, randomUUID } from "node:crypto";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import { freePort, startCluster } from "../scripts/postgres-cluster.mjs";
import { startProxy } from "./support/proxy.mjs";
import { connectAgent, pushUniverse, sourceOf, startServer, symbolOf } from "./support/servers.mjs";

const AGENTS = 8;
const COUNTERS = 3;
const TTL_SECONDS = 2;
/** The share of chunks that are cut: between agents and servers, of PostgreSQL's answers to commits, and of the rest. */
const CUTS = { http: 0.02, commit: 0.03, database: 0.0005 };
const PATIENCE_MS = 120_000;

function randomOf(name) {
  let count = 0;
  const seed = process.env.COSM_BENCH_SEED ?? "1";
  return () => createHash("sha256").update(`${seed} ${name} ${count++}`).digest().readUInt32BE() / 2 ** 32;
}

const pick = (random, items) => items[Math.floor(random() * items.length)];
const valueIn = (source) => Number(/n \+ (\d+)/.exec(source)[1]);

/** Sends one request to either server until one answers it. Gives the answer, or `{ refused }`. */
async function insist({ urls, history }, agent, random, operation, input) {
  for (const [key, deadline] = [randomUUID(), Date.now() + PATIENCE_MS]; Date.now() < deadline; await sleep(50)) {
    try {
      return await agent.run(pick(random, urls), operation, input, key);
    } catch (error) {
      if (error.status < 500) return { refused: error.code };
      if (error.code === "internal") history.internalErrors++;
      if (error.details?.outcome === "unknown") history.inDoubt++;
    }
  }
  throw new Error(`No server answered ${operation} for two minutes`);
}

async function count(world, agent) {
  const random = randomOf(agent.name);
  const run = (operation, input) => insist(world, agent, random, operation, input);
  while (world.isStormy) {
    const step = Math.floor(random() * COUNTERS);
    const [symbol, intent] = [symbolOf(step), randomUUID()];
    const { leases } = await run("lease.acquire", { symbols: [symbol], ttl: TTL_SECONDS });
    if (!leases) {
      await sleep(100 * random());
      continue;
    }
    world.history.grants.push(...leases);
    const { source } = await run("show", { symbol });
    const { refused } = await run("edit", { symbol, source: sourceOf(step, valueIn(source) + 1), intent });
    world.history.edits.push({ step, intent, refused });
    await run("lease.release", { symbols: [symbol] });
  }
}

async function storm(world, rounds) {
  const random = randomOf("storm");
  for (let round = 0; round < rounds; round++) {
    await sleep(3000 + 2000 * random());
    if (round % 2 === 1) await world.cluster.crash();
    else {
      const at = Math.floor(random() * 2);
      await world.servers[at].stop("SIGKILL");
      world.servers[at] = await world.start(at);
    }
  }
  await sleep(3000);
}

/** Every event up to the one that `isLast` picks. */
async function eventsOf(url, isLast) {
  const [reader, events] = [connectAgent("reader"), []];
  // Closing the reader aborts the stream.
  for await (const line of createInterface(await reader.events(url)).on("error", () => {})) {
    if (!line.startsWith("data: ")) continue;
    const { snapshot, version } = JSON.parse(line.slice(6)).payload;
    events.push({ ...snapshot, cursor: Number(version) });
    if (isLast(snapshot)) break;
  }
  reader.close();
  return events;
}

/** The grants that were made while another agent's lease had been neither released nor run out. */
function doubleGrants(events) {
  const holders = new Map();
  return events.filter((event) => {
    const held = holders.get(event.address);
    if (event.event === "lease.released") holders.delete(event.address);
    if (event.event !== "lease.granted") return false;
    holders.set(event.address, event);
    const grantedAt = Date.parse(event.expires_at) - TTL_SECONDS * 1000;
    return held && held.agent_id !== event.agent_id && Date.parse(held.expires_at) > grantedAt;
  });
}

async function judge({ servers, history: { edits, grants, inDoubt, internalErrors } }) {
  const [judgeAgent, { url }] = [connectAgent("judge"), servers[0]];
  const run = (operation, input) => judgeAgent.run(url, operation, input);
  await run("lease.acquire", { symbols: [symbolOf(COUNTERS)], ttl: TTL_SECONDS });
  const events = await eventsOf(servers[1].url, ({ agent_id }) => agent_id === "judge");
  const { revisions } = await run("log", { limit: edits.length * 2 + 10 });
  const timesApplied = (edit) => revisions.filter(({ intent }) => intent === edit.intent).length;
  const acknowledged = edits.filter(({ refused }) => !refused);
  let miscounted = 0;
  for (let step = 0; step < COUNTERS; step++) {
    const value = valueIn((await run("show", { symbol: symbolOf(step) })).source);
    miscounted += Math.abs(value - acknowledged.filter((edit) => edit.step === step).length);
  }
  const granted = new Map(events.filter(({ event }) => event === "lease.granted").map((one) => [one.token, one]));
  const faults = {
    "acknowledged edits that were lost": acknowledged.filter((edit) => timesApplied(edit) === 0).length,
    "edits that were applied twice": edits.filter((edit) => timesApplied(edit) > 1).length,
    "refused edits that were applied": edits.filter((edit) => edit.refused && timesApplied(edit) > 0).length,
    "increments that the counters lack or have too many": miscounted,
    "acknowledged leases that were lost": grants.filter((one) => granted.get(one.token)?.agent_id !== one.agent_id)
      .length,
    "leases with two holders": doubleGrants(events).length,
    "gaps and repeats in the events": events.filter(({ cursor }, at) => at > 0 && cursor !== events[at - 1].cursor + 1)
      .length,
    "problems that fsck finds": (await run("fsck")).problems.length,
    "internal errors": internalErrors,
    "servers that died by themselves": servers.filter((server) => !server.isRunning()).length,
  };
  judgeAgent.close();
  return [
    { label: "acknowledged edits", value: acknowledged.length, atLeast: 1 },
    { label: "acknowledged leases", value: grants.length },
    { label: "commits whose answer a server never had", value: inDoubt },
    ...Object.entries(faults).map(([label, value]) => ({ label, value, atMost: 0 })),
  ];
}

export async function serverFaults({ quick }) {
  const history = { edits: [], grants: [], inDoubt: 0, internalErrors: 0 };
  const world = { cluster: await startCluster(), servers: [], isStormy: false, history };
  const agents = Array.from({ length: AGENTS }, (_, at) => connectAgent(`agent-${at}`));
  const [random, proxies] = [randomOf("cuts"), []];
  const proxyTo = async (port, shareOf) => {
    proxies.push(await startProxy(port, (chunk) => world.isStormy && random() < shareOf(chunk)));
    return proxies.at(-1).port;
  };
  try {
    const database = new URL(world.cluster.url);
    database.port = await proxyTo(database.port, (chunk) => (chunk.includes("COMMIT\0") ? CUTS.commit : CUTS.database));
    const ports = [await freePort(), await freePort()];
    // A server whose connection is cut as it starts ends with an error, and whatever runs it starts it again.
    world.start = (at, tries = 5) =>
      startServer(["--database", database.href], ports[at]).catch((error) =>
        tries > 1 ? world.start(at, tries - 1) : Promise.reject(error),
      );
    world.urls = [];
    for (const [at, port] of ports.entries()) {
      world.servers.push(await world.start(at));
      world.urls.push(`http://127.0.0.1:${await proxyTo(port, () => CUTS.http)}`);
    }
    await pushUniverse(world.servers[0].url, 10);
    world.isStormy = true;
    const storming = storm(world, quick ? 2 : 12).finally(() => Object.assign(world, { isStormy: false }));
    await Promise.all([storming, ...agents.map((agent) => count(world, agent))]);
    return await judge(world);
  } finally {
    for (const agent of agents) agent.close();
    for (const server of world.servers) await server.stop("SIGKILL");
    for (const proxy of proxies) proxy.close();
    world.cluster.stop();
  }
}
