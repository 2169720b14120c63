import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { runCosm } from "../child-process.ts";
import type { Attempt } from "./agent.ts";
import { auditMarks } from "./audit.ts";
import { renderStress, type StressReport } from "./index.ts";

describe("the audit", () => {
  const audit = (outcome: Attempt["outcome"], text: string) =>
    auditMarks([{ mark: "[1]", path: "a", outcome }], new Map([["a", "f()\r\n"]]), new Map([["a", text]]));

  test("takes a killed edit whether it landed or not", () => {
    expect(audit("killed", "f()\r\n")).toEqual({ landed: 0, lost: [], problems: [] });
    expect(audit("killed", "# [1]\r\nf()\r\n")).toEqual({ landed: 1, lost: [], problems: [] });
  });

  test("finds an acknowledged edit that is gone", () => {
    expect(audit("acknowledged", "f()\r\n").lost).toEqual(["[1]"]);
  });

  test.each([
    ["refused", "# [1]\r\nf()\r\n", "[1] was refused, but is in a"],
    ["acknowledged", "# [1]\r\n# [1]\r\nf()\r\n", "[1] is in a 2 times"],
    ["acknowledged", "# [1]\r\nf()\n", "a has changed in more than the agents' comments"],
  ] as const)("finds a wrong result of an edit that was %s: %j", (outcome, text, problem) => {
    expect(audit(outcome, text).problems).toEqual([problem]);
  });
});

async function universeOf(files: Record<string, string>) {
  const cwd = mkdtempSync(join(tmpdir(), "cosm-stress-test-"));
  onTestFinished(() => rmSync(cwd, { recursive: true, force: true }));
  for (const [path, text] of Object.entries(files)) writeFileSync(join(cwd, path), text);
  const cosm = async (...args: string[]) => JSON.parse((await runCosm([...args, "--json"], { cwd })).stdout);
  await cosm("init");
  return { cwd, cosm };
}

test("agents that are killed lose nothing, and the original and its leases are untouched", async () => {
  const files = {
    "cart.py": "class Cart:\r\n    @property\r\n    def total(self):\r\n        return 'é'\r\n",
    "tax.go": "package shop\n\n// Tax is flat.\nfunc Tax() int {\r\n\treturn 1\n}\n",
    "view.ts": "\uFEFF/** Shows it. */\nexport function view() {}\nfunction a() {} function b() {}\n",
  };
  const { cwd, cosm } = await universeOf(files);
  await cosm("lease", "acquire", "Tax", "--ttl", "600", "--agent", "alice");

  const report: StressReport = await cosm("stress", "--agents", "4", "--seconds", "4", "--kill-rate", "0.4");
  expect(report).toMatchObject({ ok: true, lost: [], problems: [] });
  expect(report.symbols.toSorted()).toEqual(["cart.py#Cart.total", "tax.go#Tax", "view.ts#view"]);
  expect(report.acknowledged).toBeGreaterThan(0);
  expect(renderStress(report)).toMatch(/Lost +nothing/);

  expect((await cosm("log")).revisions).toHaveLength(1);
  expect((await cosm("lease", "list")).leases).toMatchObject([{ agent_id: "alice" }]);
  for (const [path, text] of Object.entries(files)) expect(readFileSync(join(cwd, path), "utf8")).toBe(text);
});

test("says so when there is no function to edit", async () => {
  const { cosm } = await universeOf({ "notes.txt": "hello\n" });
  expect(await cosm("stress")).toMatchObject({ error: { code: "not_found" } });
});
