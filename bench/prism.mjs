// Prism at 1,000 Signals a second, against the same steps at 10 a second; and its memory, late against early. Linux only.
import { readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { axon, connectDendrite, effector, startBroker, watch } from "../dist/signals.js";
import { withPage } from "./support/browser.mjs";
import { scratchFolder } from "./support/folders.mjs";
import { cosm } from "./support/programs.mjs";
import { percentile } from "./support/sample.mjs";

const WORKERS = 12;
/** A task, a tool call, its result, the output and the final. */
const SIGNALS_PER_TASK = 5;
const VIEWS = {
  Live: ".participant",
  Execution: ".outcome",
  Causes: "li[data-depth]",
  Record: ".record-line",
  Numbers: ".servers tbody tr",
};

async function busySystem(url) {
  const dendrite = await connectDendrite({ url, id: "load" });
  const neuron = async (input, { callTool }) => callTool("tools", "echo", input);
  await dendrite.host(
    effector({ id: "tools", tools: { echo: { description: "Gives its arguments back", run: (args) => args } } }),
    ...Array.from({ length: WORKERS }, (_, at) => axon({ id: `worker-${at}`, neuron })),
  );
  const system = { rate: 0, sent: 0, dendrite };
  await watch(dendrite.synapse, {}, () => void system.sent++);
  let [owed, last, serial] = [0, performance.now(), 0];
  system.timer = setInterval(() => {
    const now = performance.now();
    owed += ((now - last) * system.rate) / 1000 / SIGNALS_PER_TASK;
    last = now;
    for (; owed >= 1; owed--) {
      const input = { prompt: `Task ${serial}. ${"Some words of a prompt. ".repeat(8)}` };
      void dendrite.dispatch({ neuron: `worker-${serial++ % WORKERS}`, input });
    }
  }, 10);
  return system;
}

/** Runs in the page: the time from a click on a tab until its view is drawn, and between frames afterwards. */
async function visit([name, selector, stayMs]) {
  const frame = () => new Promise(requestAnimationFrame);
  const began = performance.now();
  [...document.querySelectorAll(".tabs a")].find((tab) => tab.textContent.includes(name)).click();
  do await frame();
  while (!document.querySelector(selector));
  const shown = performance.now();
  const frames = [];
  for (let last = await frame(); last < shown + stayMs; ) {
    const now = await frame();
    frames.push(now - last);
    last = now;
  }
  return { switched: shown - began, frames };
}

async function tour(page, rounds, stayMs) {
  const visits = [];
  for (let round = 0; round < rounds; round++)
    for (const [name, selector] of Object.entries(VIEWS))
      visits.push(await page.evaluate(visit, [name, selector, stayMs]));
  return { switches: visits.map(({ switched }) => switched), frames: visits.flatMap(({ frames }) => frames) };
}

async function measure(browser, url, server, system, quick) {
  const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
  const devtools = await page.context().newCDPSession(page);
  const memory = async () => {
    await devtools.send("HeapProfiler.collectGarbage");
    const status = readFileSync(`/proc/${server.pid}/status`, "utf8");
    return {
      page: (await devtools.send("Runtime.getHeapUsage")).usedSize / 1e6,
      server: /VmHWM:\s+(\d+)/.exec(status)[1] / 1000,
    };
  };
  const [rounds, stayMs] = quick ? [1, 200] : [6, 2000];
  system.rate = 10;
  await page.goto(url);
  await page.waitForSelector(VIEWS.Live);
  const calm = await tour(page, Math.ceil(rounds / 2), stayMs);
  const [began, before] = [performance.now(), system.sent];
  system.rate = 1000;
  await tour(page, rounds, stayMs);
  const early = await memory();
  const busy = await tour(page, 2 * rounds, stayMs);
  const late = await memory();
  const rate = (1000 * (system.sent - before)) / (performance.now() - began);
  system.rate = 0;
  await sleep(1000);
  const { origin, hash } = new URL(url);
  const headers = { authorization: `Bearer ${hash.replace("#token=", "")}` };
  const { signals } = await (await fetch(`${origin}/api/prism/numbers`, { headers })).json();
  return { calm, busy, early, late, rate, signals };
}

export async function prism({ quick }) {
  const broker = await startBroker({ port: 0 });
  const system = await busySystem(broker.url);
  const folder = scratchFolder();
  const { argv } = cosm(folder, "prism", "--port", "0", "--url", broker.url);
  await sleep(200);
  const unseen = system.sent;
  const { calm, busy, early, late, rate, signals } = await withPage(argv, { folder }, (...given) =>
    measure(...given, system, quick),
  ).finally(async () => {
    clearInterval(system.timer);
    system.counted = system.sent - unseen;
    await system.dendrite.close();
    await broker.close();
  });
  const timed = (label, of, share, atMost) => ({
    label,
    unit: "ms",
    value: percentile(busy[of], share),
    against: ["at 10 a second", percentile(calm[of], share)],
    atMost,
  });
  const grown = (label, of) => ({
    label,
    unit: "MB",
    value: late[of],
    against: ["a third of the way in", early[of]],
    atMost: 1.25,
  });
  return [
    { label: "Signals sent", unit: "a second", value: rate, atLeast: 990 },
    { label: "Signals that Prism missed", value: system.counted - signals, atMost: 0 },
    timed("switching view, median", "switches", 0.5, 2),
    timed("switching view, slowest", "switches", 1),
    timed("a frame, 99th percentile", "frames", 0.99, 2),
    grown("the page's heap at the end", "page"),
    grown("the server's peak memory at the end", "server"),
  ];
}
