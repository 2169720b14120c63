// Edits to measure. Each changes a function's body, and differs from the one before it.
import { randomUUID } from "node:crypto";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { initUniverse } from "../../dist/index.js";
import { scratchFolder } from "./folders.mjs";
import { cosm, run } from "./programs.mjs";

/** Gives the function's source, and a function that adds a first statement to its body. */
export function bodyOf(folder, address) {
  const { source } = JSON.parse(run(cosm(folder, "show", address)));
  const opening = /^[^\s/].*\{\n/m;
  return { source, startingWith: (statement) => source.replace(opening, (line) => `${line}${statement}\n`) };
}

export function editByCommand(folder, address, source) {
  run({ ...cosm(folder, "edit", address, "--file", "-", "-m", "Benchmark"), input: source });
}

const stepSource = (step, value) => `export function step${step}(n: number): number {\n  return n + ${value};\n}\n`;

/** A universe of one file, with the functions `step0` to `step19` and a caller of them all. */
export async function smallUniverse() {
  const folder = scratchFolder();
  const steps = Array.from({ length: 20 }, (_, step) => step);
  const caller = `export function total(): number {\n  return ${steps.map((step) => `step${step}(1)`).join(" + ")};\n}\n`;
  writeFileSync(join(folder, "steps.ts"), [...steps.map((step) => stepSource(step, -1)), caller].join("\n"));
  // The scratch folder may be inside this checkout; a repository of its own keeps the universe out of that one.
  run({ argv: ["git", "init", "--quiet"], cwd: folder });
  await initUniverse(folder, { agent: "bench" });
  return folder;
}

export const stepEdit = (step, value) => ({ symbol: `steps.ts#step${step}`, source: stepSource(step, value) });

/** Records an edit in the database, and writes no working file. */
export async function recordStep(universe, step, value) {
  const action = { type: "edit", edits: [{ op: "edit", ...stepEdit(step, value) }] };
  const request = { agent: `agent-${step}`, requestId: randomUUID(), operation: "edit", intent: "Benchmark", action };
  if (!(await universe.write(request)).changed) throw new Error(`The edit of step${step} made no revision`);
}
