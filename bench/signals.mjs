// Tasks a second and their 99th-percentile latency, against the Python SDK: an echo, dispatched by id and waited for.
// In memory each side is one process with two Dendrites. Over TCP it is three: its own broker, a worker and a client.
// Both send a TASK and an AGENT_OUTPUT for each task, after a warm-up. Ours are encoded as JSON even in memory.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";

const INPUT = { n: 7, revision: "9f41c8a2", symbols: ["router.go#Router.Dispatch"], prompt: "Review this change" };
const script = (name) => fileURLToPath(new URL(`support/${name}`, import.meta.url));

async function measure([program, file], bus, plan) {
  const children = [];
  const start = async (part, url) => {
    const child = spawn(program, [file, part, url, JSON.stringify(plan)], { stdio: ["ignore", "pipe", "inherit"] });
    children.push({ child, exited: once(child, "exit") });
    for await (const line of createInterface({ input: child.stdout })) return JSON.parse(line);
    throw new Error(`The ${part} of ${file} ended with nothing to say`);
  };
  try {
    if (bus === "in memory") return await start("client", "memory://");
    const { url } = await start("broker", "-");
    await start("worker", url);
    return await start("client", url);
  } finally {
    for (const { child, exited } of children.reverse()) if (child.kill("SIGKILL")) await exited;
  }
}

export async function signals({ quick }) {
  const python = process.env.COSM_TEST_PEER_PYTHON;
  if (!python) throw new Error("This needs the Python SDK: node scripts/with-brokers.mjs node bench/run.mjs signals");
  const rows = [];
  for (const bus of ["in memory", "over TCP"]) {
    for (const inFlight of quick ? [64] : [1, 64]) {
      const plan = { input: INPUT, inFlight, seconds: quick ? 0.2 : 6 };
      const ours = await measure([process.execPath, script("signals-ours.mjs")], bus, plan);
      const peer = await measure([python, script("signals-peer.py")], bus, plan);
      const row = (label, unit, field) => ({
        label: `${label} ${bus}, ${inFlight} at a time`,
        unit,
        value: ours[field],
        against: ["Python SDK", peer[field]],
      });
      rows.push({ ...row("tasks", "a second", "rate"), atLeast: 5 }, { ...row("p99", "ms", "p99"), atMost: 1 });
      if (bus === "in memory" || inFlight > 1) continue;
      const { rate } = await measure([process.execPath, script("signals-relay.mjs")], bus, plan);
      rows.push({ ...row("bare round trips", "a second", "rate"), value: rate });
    }
  }
  return rows;
}
