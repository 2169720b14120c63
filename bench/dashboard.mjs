// The dashboard on some 50,000 symbols, against the same steps on a few hundred: it should cost the browser no more.
import { cpSync } from "node:fs";
import { join } from "node:path";
import { settled, withDashboard } from "./support/browser.mjs";
import { copyCorpus } from "./support/corpora.mjs";
import { cosm, run } from "./support/programs.mjs";
import { percentile } from "./support/sample.mjs";

const FRAMES = 120;
const MOST_STEPS_DOWN = 6;

/** Zooms and pans with each frame, and gives the time between frames. It runs in the page. */
async function moveAbout(frames) {
  const target = document.querySelector(".canvas-window");
  const times = [];
  let last = await new Promise(requestAnimationFrame);
  for (let frame = 0; frame < frames; frame++) {
    const at = { clientX: 300 + 4 * frame, clientY: 400, deltaY: frame < frames / 2 ? -8 : 8 };
    target.dispatchEvent(new WheelEvent("wheel", { ...at, bubbles: true, cancelable: true, view: window }));
    const now = await new Promise(requestAnimationFrame);
    times.push(now - last);
    last = now;
  }
  return times;
}

/** From the top of the graph down to a symbol by the most connected nodes, then around that symbol, and a search. */
async function explore(browser, url) {
  const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
  page.setDefaultTimeout(120_000);
  const devtools = await page.context().newCDPSession(page);
  await devtools.send("Performance.enable", { timeDomain: "threadTicks" });
  const metric = async (wanted) =>
    (await devtools.send("Performance.getMetrics")).metrics.find(({ name }) => name === wanted).value;
  const timed = async (action, selector) => {
    const began = performance.now();
    await action();
    await page.waitForFunction((wanted) => document.querySelector(wanted), selector);
    await settled(page);
    return performance.now() - began;
  };

  const load = await timed(() => page.goto(url.replace("#", "?page=graph#")), ".node");
  const steps = [];
  const frames = [];
  let frameWork = 0;
  const measureFrames = async () => {
    const before = await metric("TaskDuration");
    frames.push(...(await page.evaluate(moveAbout, FRAMES)));
    frameWork += (await metric("TaskDuration")) - before;
  };
  while (steps.length < MOST_STEPS_DOWN && !page.url().includes("symbol="))
    steps.push(await timed(() => page.locator(".node").first().dispatchEvent("click"), ".node"));
  await measureFrames();
  steps.push(await timed(() => page.getByLabel("Centre the graph on it").click(), ".node"));
  await measureFrames();
  const elements = await page.locator("*").count();
  await page.keyboard.press("/");
  const search = await timed(() => page.keyboard.insertText("make"), ".palette :is([role=option], .empty)");
  const answers = await page.evaluate(() =>
    performance.getEntriesByType("resource").flatMap((one) => (one.name.includes("/api/") ? one.decodedBodySize : [])),
  );
  return { load, steps, frames, frameWork: (1000 * frameWork) / frames.length, elements, search, answers };
}

async function measure(files, copies) {
  const { folder } = copyCorpus("effect", { files });
  for (let copy = 1; copy < copies; copy++)
    cpSync(copyCorpus("effect", { files }).folder, join(folder, `copy-${copy}`), {
      recursive: true,
      filter: (path) => !path.endsWith(".git"),
    });
  const { symbols } = JSON.parse(run(cosm(folder, "init")));
  return { size: `${symbols.toLocaleString("en-US")} symbols`, ...(await withDashboard(folder, "bench", explore)) };
}

export async function dashboard({ quick }) {
  const [small, large] = [await measure(8, 1), quick ? await measure(30, 1) : await measure(Infinity, 2)];
  const row = (label, unit, of, atMost) => ({
    label,
    unit,
    value: of(large),
    against: [`on ${small.size}`, of(small)],
    atMost,
  });
  return [
    row(`on ${large.size}, first load of the graph`, "ms", ({ load }) => load),
    row("a step through the graph, median", "ms", ({ steps }) => percentile(steps, 0.5)),
    row("a step through the graph, slowest", "ms", ({ steps }) => Math.max(...steps)),
    row("a first search", "ms", ({ search }) => search),
    row("a frame while zooming, median", "ms", ({ frames }) => percentile(frames, 0.5), 1.5),
    row("a frame while zooming, 95th percentile", "ms", ({ frames }) => percentile(frames, 0.95)),
    row("the page's processor time for a frame", "ms", ({ frameWork }) => frameWork, 2),
    row("elements on the page", "", ({ elements }) => elements),
    row("the largest answer", "kB", ({ answers }) => Math.max(...answers) / 1000),
  ];
}
