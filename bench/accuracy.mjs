// cosm's `calls` edges against a compiler's, as distinct pairs of caller and callee.
//
// An oracle prints `{ files, calls }`. A call is `{ file, line, name, targets: [{ file, line, name }], implicit }`, with
// the lines of the names; it has no targets if the oracle knows none, and is implicit if it only may count as a call.
import { realpathSync } from "node:fs";
import { join, relative } from "node:path";
import { fileURLToPath } from "node:url";
import { cosm, run } from "./support/programs.mjs";
import { copyProject, installedByPip, PROJECTS } from "./support/projects.mjs";

const oracle = (name) => fileURLToPath(new URL(`oracles/${name}`, import.meta.url));

const LANGUAGES = {
  go: { precision: 0.98, recall: 0.97, command: (folder) => ({ argv: ["go", "run", oracle("calls.go"), folder] }) },
  python: {
    precision: 0.95,
    recall: 0.95,
    command: (folder) => ({
      argv: ["python3", oracle("calls.py"), folder],
      env: { PYTHONPATH: installedByPip("jedi==0.20.0") },
    }),
  },
  typescript: {
    precision: 0.97,
    recall: 0.93,
    command: (folder) => ({ argv: [process.execPath, oracle("calls.mjs"), folder] }),
  },
};

const CALLABLE = ["Function", "Method", "Class"];
const CONSTRUCTOR = /\.(constructor|__init__|__new__)(~\d+)?$/;
const leafOf = (address) => address.split(/[#.]/).at(-1).replace(/~\d+$/, "");

/** Gives a function from a file and a line to the symbols that hold it, innermost last. */
function holdersIn(symbols, folder) {
  const byFile = new Map();
  for (const symbol of symbols) {
    const file = join(folder, symbol.path);
    if (!byFile.has(file)) byFile.set(file, []);
    byFile.get(file).push(symbol);
  }
  return ({ file, line }) => (byFile.get(file) ?? []).filter((one) => one.start_line <= line && line <= one.end_line);
}

/** The pairs that need an edge, those that may have one, and the callers' names that the oracle cannot follow. */
function truthOf(calls, symbols, folder) {
  const holdersAt = holdersIn(symbols, folder);
  const [needed, allowed, unknown] = [new Set(), new Set(), new Set()];
  for (const call of calls) {
    const caller = holdersAt(call).at(-1)?.address ?? relative(folder, call.file);
    const found = call.targets.map((target) =>
      holdersAt(target).findLast(({ address }) => leafOf(address) === target.name),
    );
    const isLocal = call.targets.some((target, at) => target.file.startsWith(folder) && !found[at]);
    if (found.length === 0 || isLocal) unknown.add(`${caller} ${call.name}`);
    const isOnly = new Set(found).size === 1 && !call.implicit && CALLABLE.includes(found[0]?.kind);
    for (const symbol of found.filter(Boolean)) (isOnly ? needed : allowed).add(`${caller} ${symbol.address}`);
  }
  return { needed, allowed, unknown };
}

export function accuracyOn(name) {
  return () => {
    const folder = realpathSync(copyProject(name));
    const { command, precision, recall } = LANGUAGES[PROJECTS[name].language];
    const { files, calls } = JSON.parse(run(command(folder)));
    run(cosm(folder, "init"));
    const { symbols, edges } = JSON.parse(run(cosm(folder, "graph", "export")));
    const { needed, allowed, unknown } = truthOf(calls, symbols, folder);
    const analysed = new Set(files.map((file) => relative(folder, file)));
    const ours = edges.filter(
      ({ kind, from, to }) => kind === "calls" && [from, to].every((address) => analysed.has(address.split("#")[0])),
    );
    // Constructing has an edge to the class and one to its constructor, and they stand or fall together.
    const meanings = ({ from, to }) => [`${from} ${to}`, `${from} ${to.replace(CONSTRUCTOR, "")}`];
    const isRight = (edge) => meanings(edge).some((pair) => needed.has(pair) || allowed.has(pair));
    const isUnknown = ({ from, to }) =>
      unknown.has(`${from} ${leafOf(to.replace(CONSTRUCTOR, ""))}`) || unknown.has(`${from} ${leafOf(to)}`);
    const judged = ours.filter((edge) => isRight(edge) || !isUnknown(edge));
    const shareRight = (some) => some.filter(isRight).length / some.length;
    const found = new Set(ours.map(({ from, to }) => `${from} ${to}`));
    return [
      { label: "pairs", value: needed.size },
      { label: "precision", value: shareRight(judged), atLeast: precision },
      {
        label: "of exact edges",
        value: shareRight(judged.filter(({ confidence }) => confidence === "exact")),
        atLeast: 0.99,
      },
      { label: "recall", value: [...needed].filter((pair) => found.has(pair)).length / needed.size, atLeast: recall },
    ];
  };
}
