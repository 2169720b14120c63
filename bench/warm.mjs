// A running process on a million lines: how soon the graph follows an edit, and how long a blast radius takes.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { openUniverse } from "../dist/index.js";
import { copyCorpus } from "./support/corpora.mjs";
import { cosm, run } from "./support/programs.mjs";
import { calledSymbols, percentile, seededSample } from "./support/sample.mjs";

const OPENING = /^func .*\{\n/m;

async function timed(action) {
  const began = performance.now();
  const result = await action();
  return { ms: performance.now() - began, result };
}

const spreadOf = (label, times, atMost) => [
  { label: `${label}, median`, unit: "ms", value: percentile(times, 0.5), atMost },
  { label: `${label}, 90th percentile`, unit: "ms", value: percentile(times, 0.9) },
];

/** Pairs of functions of one file, where the first does not yet call the second. */
function newCalls({ symbols, edges }) {
  const linked = new Set(edges.map(({ from, to }) => `${from} ${to}`));
  const functions = symbols.filter(
    ({ kind, qualified_name, start_line, end_line }) =>
      kind === "Function" && end_line > start_line + 2 && /^(?!init$)[a-z]\w+$/i.test(qualified_name),
  );
  return functions.flatMap((caller, at) => {
    const callee = functions[at + 1];
    return callee?.path === caller.path && !linked.has(`${caller.address} ${callee.address}`) ? { caller, callee } : [];
  });
}

/** Adds a call to each caller, and times that up to the answer that lists it among the callee's dependants. */
async function editTimes(open, pairs, change) {
  const times = [];
  for (const { caller, callee } of pairs) {
    const { source } = await open.run("show", { symbol: caller.address });
    const edited = source.replace(OPENING, (line) => `${line}\t${callee.qualified_name}()\n`);
    if (edited === source) continue;
    const { ms, result } = await timed(async () => {
      await change(caller, source, edited);
      return open.run("impact", { symbol: callee.address, depth: 1 });
    });
    if (!result.impact.some(({ address }) => address === caller.address))
      throw new Error(`The graph missed the new call in ${caller.address}`);
    times.push(ms);
    await open.run("commit", { intent: "Benchmark", force: true, allowSecrets: true });
  }
  return times;
}

async function measureWarm(folder, count) {
  const graph = JSON.parse(run(cosm(folder, "graph", "export")));
  const [targets, pairs] = [seededSample(calledSymbols(graph), 3 * count), seededSample(newCalls(graph), count)];
  const open = await openUniverse(folder, { agent: "bench", watch: true });
  try {
    const radii = [];
    for (const { address } of targets) radii.push((await timed(() => open.run("impact", { symbol: address }))).ms);
    const saves = await editTimes(open, pairs.slice(0, count / 2), ({ path }, source, edited) => {
      const file = join(folder, path);
      writeFileSync(
        file,
        readFileSync(file, "utf8").replace(source, () => edited),
      );
    });
    const edits = await editTimes(open, pairs.slice(count / 2), ({ address }, _source, source) =>
      open.run("edit", { symbol: address, source, intent: "Benchmark", force: true }),
    );
    return [
      ...spreadOf("a two-step blast radius", radii, 5),
      ...spreadOf("from an editor's save to a current answer", saves, 50),
      ...spreadOf("from the start of a durable edit to a current answer", edits, 50),
    ];
  } finally {
    await open.close();
  }
}

export async function warm({ quick }) {
  const { folder, size } = copyCorpus("go", { lines: quick ? 20_000 : 1_000_000 });
  run(cosm(folder, "init"));
  const [first, ...rest] = await measureWarm(folder, quick ? 10 : 120);
  return [{ ...first, label: `on ${size}, ${first.label}` }, ...rest];
}
