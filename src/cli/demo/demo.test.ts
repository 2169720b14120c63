import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { runDemo } from "./index.ts";

let folder: string;
beforeEach(() => {
  folder = mkdtempSync(join(tmpdir(), "cosm-demo-test-"));
});
afterEach(() => {
  vi.unstubAllEnvs();
  rmSync(folder, { recursive: true, force: true });
});

test("with only Node, both agents' edits land in one file, and it says which tests it could not run", async () => {
  vi.stubEnv("PATH", folder);
  let printed = "";
  const { steps, tests } = await runDemo({ folder, print: (text) => (printed += text) });

  expect(printed).toContain("Gateway.HandleRequest, ShardWorker.SyncTick");
  expect(steps.filter(({ status }) => status !== 0)).toEqual([
    { command: expect.stringContaining("bob"), status: 3, output: expect.stringContaining("locked by alice") },
  ]);
  const router = readFileSync(join(folder, "route", "router.go"), "utf8");
  expect(router).toContain('\tif req.Path == "" {\n');
  expect(router).toContain("\tslices.Sort(methods)\n\treturn methods\n");
  expect(tests.map(({ state }) => state)).toEqual(["skipped", "skipped"]);
  expect(printed).toContain("The API tests were not run");
});

test("refuses a folder that holds anything, and leaves it alone", async () => {
  writeFileSync(join(folder, "notes.txt"), "mine");
  await expect(runDemo({ folder, print: () => {} })).rejects.toMatchObject({ code: "exists" });
  await expect(runDemo({ folder: join(folder, "notes.txt"), print: () => {} })).rejects.toMatchObject({
    code: "exists",
  });
  expect(readdirSync(folder)).toEqual(["notes.txt"]);
});
