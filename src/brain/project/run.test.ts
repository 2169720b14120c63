// Projects are given the library as built.
import { readFileSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { connectDendrite, outputOf } from "../../signals/index.ts";
import { cosm } from "../../testing/cli.ts";
import { refusal, scratch, writeFiles } from "../../testing/repository.ts";
import { linkTypes, TYPES_FILE } from "./library.ts";
import { loadProject } from "./load.ts";
import { openBrain } from "./run.ts";
import { initProject } from "./starter.ts";

test("a new project runs at once, and init overwrites nothing", () => {
  const folder = scratch({ "my brain/README.md": "Mine" });
  expect(cosm(folder, ["brain", "init", "my brain", "--json"]).json().kept).toEqual(["README.md"]);
  expect(readFileSync(join(folder, "my brain/README.md"), "utf8")).toBe("Mine");
  const words = ["--url", "memory://", "--once", "wait", "--input", '{"prompt": "Grace"}'];
  const { stdout, stderr, status } = cosm(folder, ["brain", "run", "my brain", ...words]);
  expect({ stdout, stderr, status }).toEqual({
    stdout: expect.stringMatching(/^Hello, Grace! It is \d\d:\d\d:\d\d UTC\.\n$/),
    stderr: "",
    status: 0,
  });
});

test("the types are found again after a move, but never written through a link", () => {
  const root = scratch({ "mine.txt": "Mine" });
  initProject(root);
  rmSync(join(root, TYPES_FILE));
  symlinkSync("../mine.txt", join(root, TYPES_FILE));
  linkTypes(root);
  expect(readFileSync(join(root, TYPES_FILE), "utf8")).toContain("signals.d.ts");
  expect(readFileSync(join(root, "mine.txt"), "utf8")).toBe("Mine");
});

test("with no bus it starts a broker that others join, and a task that was only sent is finished", async () => {
  const root = scratch();
  initProject(root);
  const brain = await openBrain(root, { localPort: 0, namespace: "first", onTrouble: () => {} });
  onTestFinished(() => brain.close());
  const guest = await connectDendrite({ url: brain.url, namespace: "second", onTrouble: () => {} });
  onTestFinished(() => guest.close());
  const replies: unknown[] = [];
  await guest.on("AGENT_OUTPUT", (signal) => void replies.push(outputOf(signal).response));
  const log = vi.spyOn(console, "log").mockImplementation(() => {});
  onTestFinished(() => log.mockRestore());

  const second = await openBrain(root, { localPort: Number(new URL(brain.url).port), namespace: "second" });
  expect([brain.hasOwnBroker, second.hasOwnBroker]).toEqual([true, false]);
  await second.runOnce("subscribe", {});
  expect(log.mock.calls.map(([type]) => type.trim()).join(" ")).toMatch(/^TASK RECALL .* TOOL_RESULT .*FINAL$/);
  expect((await refusal(second.runOnce("nap", {}), "not_found")).hint).toBe("It has send, subscribe, wait.");
  await second.runOnce("send", {});
  await second.close();
  await expect.poll(() => replies).toEqual([expect.stringMatching(/^Hello/), expect.stringMatching(/^Welcome back/)]);
});

const IMPORT = 'import { engram } from "cosm/signals";\n';

test.each([
  ["\nconst = 1;", /^lib\/b\.ts:2: Unexpected token$/, "Mend it"],
  ["interface A {\n  a: 1;\n}\nthrow new Error('No key');", /^lib\/b\.ts:4: No key$/, "Mend it"],
  ['\n\nimport "left-pad";', /^lib\/b\.ts:3: Cannot find module 'left-pad'$/, "npm install left-pad"],
  [`${IMPORT}engram({ id: "a b" });`, /^lib\/b\.ts:2: "a b" cannot be/, "no space"],
])("a broken module gives its file, line and next step: %j", async (text, message, hint) => {
  const root = scratch({ "neurons/a.ts": 'import "../lib/b.ts";', "lib/b.ts": text });
  const error = await refusal(loadProject(root), "invalid");
  expect([error.message, error.hint]).toEqual([expect.stringMatching(message), expect.stringContaining(hint)]);
});

test("it hosts what the four folders export, once each, and runs nothing else", async () => {
  const fails = 'throw new Error("It was run");';
  const root = scratch({ "neurons/a.test.ts": fails, "removed/a.ts": fails, "main.ts": fails });
  await refusal(loadProject(root), "not_found");
  writeFiles(root, {
    "engrams/deep/a.mjs": `${IMPORT}export const many = ["a", "b"].map((id) => engram({ id })), other = null;`,
    "engrams/index.ts": 'export * from "./deep/a.mjs";',
  });
  expect((await loadProject(root)).participants.map(({ id }) => id)).toEqual(["a", "b"]);
  writeFiles(root, { "engrams/twin.ts": `${IMPORT}export default engram({ id: "a" });` });
  await expect(loadProject(root)).rejects.toThrow("engrams/deep/a.mjs and engrams/twin.ts both have a");
});
