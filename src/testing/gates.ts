// A small project with a real gate, and a stand-in for running it.
import type { GateRun } from "../model/gates.ts";
import type { GateRequest } from "../verify/gates/request.ts";
import { describeGates } from "../verify/gates/run.ts";
import { inspect } from "../verify/inspection.ts";
import { verifyInspected } from "../verify/verify.ts";
import { member, repository, type Seat } from "./repository.ts";

export const PARTS = Array.from({ length: 8 }, (_, at) => `part${at + 1}`);
export const partOf = (name: string, value: string) => `export function ${name}() {\n  return "${value}";\n}\n`;

export const GATED = {
  "package.json": '{ "type": "module", "scripts": { "test": "node parts.test.js" } }\n',
  "parts.js": PARTS.map((name) => partOf(name, "plain")).join("\n"),
  "parts.test.js": `import assert from "node:assert";
import * as parts from "./parts.js";

for (const [name, part] of Object.entries(parts)) assert.notEqual(part(), "broken", name + " is broken");
`,
};

/** Judges as that project's gate does, without a sandbox, and keeps the text of `parts.js` at each run. */
export function quickGates(isBroken = (text: string) => text.includes('"broken"')) {
  const runs: string[] = [];
  async function runGates(request: GateRequest): Promise<GateRun> {
    const { candidate } = request;
    const [bytes] = await candidate.read(
      candidate.files.flatMap(({ path, hash }) => (path === "parts.js" ? hash : [])),
    );
    const text = Buffer.from(bytes).toString();
    runs.push(text);
    const { gates, needs_approval, flags, definitions, proposed_definitions } = await describeGates(request);
    const passed = !isBroken(text);
    const result = passed
      ? ({ outcome: "passed", output: "" } as const)
      : ({ outcome: "failed", output: "It is broken" } as const);
    return {
      state: passed && !needs_approval ? "verified" : "unverified",
      gates: gates.map((gate) => ({ ...gate, ...result, passed, seconds: 0 })),
      flags,
      definitions,
      proposed_definitions,
      sandbox: "quick",
    };
  }
  const verify = async ({ universe }: Seat, branch: string, fresh = false) =>
    verifyInspected({ universe, agent: "ci", runGates }, await inspect(universe, { agent: "ci", at: { branch } }), {
      fresh,
    });
  return { runs, runGates, verify };
}

export async function gatedTrunk() {
  const trunk = await repository(GATED);
  await trunk.run("config", { key: "trunk.verified", value: "true" });
  return trunk;
}

/** An agent of the part's name changes it on a branch, and joins the queue. */
export async function queued(trunk: Seat, part: string, value = "new") {
  const seat = await member(trunk, part);
  await seat.edit(part, partOf(part, value));
  await seat.run("land", { wait: false });
  return seat;
}
