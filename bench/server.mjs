// 200 agents on one universe, through a real server on a real PostgreSQL. All three share the machine.
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { startCluster } from "../scripts/postgres-cluster.mjs";
import { run } from "./support/programs.mjs";
import { connectAgent, pushUniverse, sourceOf, startServer, symbolOf } from "./support/servers.mjs";

const AGENTS = 200;
/** Each agent takes a lease this often, and holds it for half of the time. */
const CYCLE_MS = 4000;
const EDITING_AGENTS = 40;
const WRITERS = 8;

let edits = 0;

async function edit(url, agent, step) {
  const input = { symbol: symbolOf(step), source: sourceOf(step, ++edits), intent: "Benchmark" };
  if (!(await agent.run(url, "edit", input)).changed) throw new Error(`The edit of step${step} made no revision`);
}

const acquire = (url, agent, step) => agent.run(url, "lease.acquire", { symbols: [symbolOf(step)] });
const release = (url, agent, step) => agent.run(url, "lease.release", { symbols: [symbolOf(step)] });

/**
 * Requests are due at set times, whatever became of earlier ones, and each is timed from when it was due. So a server
 * that stalls is not spared the requests that it would have had meanwhile.
 */
async function leaseTimesMs(url, agents, seconds, editing) {
  const timesMs = [];
  const began = performance.now();
  const timed = async (due, action) => {
    await sleep(Math.max(0, due - performance.now()));
    await action();
    timesMs.push(performance.now() - due);
  };
  const work = async (agent, step) => {
    for (let cycle = began; cycle < began + seconds * 1000; cycle += CYCLE_MS) {
      // The golden ratio spreads the agents over the cycle, unevenly and the same in every run.
      const due = cycle + ((step * 0.618034) % 1) * CYCLE_MS;
      await timed(due, () => acquire(url, agent, step));
      if (step % (AGENTS / EDITING_AGENTS) === 0 && editing) await edit(url, agent, step);
      await timed(due + CYCLE_MS / 2, () => release(url, agent, step));
    }
  };
  await Promise.all(agents.map(work));
  return timesMs.sort((left, right) => left - right);
}

/** How many times a second `action` ends, when each of `agents` repeats it without a pause. */
async function perSecond(agents, seconds, action) {
  const began = performance.now();
  let count = 0;
  const repeat = async (agent, step) => {
    for (; performance.now() - began < seconds * 1000; count++) await action(agent, step);
  };
  await Promise.all(agents.map(repeat));
  return (1000 * count) / (performance.now() - began);
}

function pgbench({ url, programs }, seconds) {
  const argv = [join(programs, "pgbench"), url];
  run({ argv: [...argv, "--initialize", "--quiet"] });
  return Number(/^tps = ([\d.]+)/m.exec(run({ argv: [...argv, "--client", "1", "--time", `${seconds}`] }))[1]);
}

async function measure(cluster, url, agents, seconds) {
  await pushUniverse(url, AGENTS);
  const editsPerSecond = (span) => perSecond(agents.slice(0, WRITERS), span, (agent, step) => edit(url, agent, step));
  const cyclesPerSecond = (span) =>
    perSecond(agents, span, (agent, step) => acquire(url, agent, step).then(() => release(url, agent, step)));
  // A server runs for weeks, so the time in which V8 compiles it is left out.
  await editsPerSecond(seconds);
  await cyclesPerSecond(seconds / 2);

  const offered = `${AGENTS} agents, ${(2000 * AGENTS) / CYCLE_MS} lease requests a second`;
  const [alone, mixed] = [
    await leaseTimesMs(url, agents, seconds, false),
    await leaseTimesMs(url, agents, seconds, true),
  ];
  const at = (timesMs, share) => timesMs[Math.ceil(timesMs.length * share) - 1];
  const withEdits = `the same beside ${(1000 * EDITING_AGENTS) / CYCLE_MS} edits a second`;
  const unit = "a second";
  return [
    { label: `${offered}: median`, unit: "ms", value: at(alone, 0.5) },
    { label: `${offered}: 99th percentile`, unit: "ms", value: at(alone, 0.99), atMost: 50 },
    { label: `${withEdits}: 99th percentile`, unit: "ms", value: at(mixed, 0.99), atMost: 50 },
    { label: "lease requests, with no pauses", unit, value: 2 * (await cyclesPerSecond(seconds / 2)) },
    {
      label: `landed edits, from ${WRITERS} agents with no pauses`,
      unit,
      value: await editsPerSecond(seconds / 2),
      against: ["one-client pgbench", pgbench(cluster, seconds / 2)],
      atLeast: 0.1,
    },
  ];
}

export async function server({ quick }) {
  const cluster = await startCluster();
  const agents = Array.from({ length: AGENTS }, (_, step) => connectAgent(`agent-${step}`));
  let running;
  try {
    running = await startServer(["--database", cluster.url]);
    return await measure(cluster, running.url, agents, quick ? 4 : 20);
  } finally {
    for (const agent of agents) agent.close();
    await running?.stop();
    cluster.stop();
  }
}
