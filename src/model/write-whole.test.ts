import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { diskError, interceptChanges } from "../testing/disk-faults.ts";
import { scratch } from "../testing/repository.ts";
import { writeWhole } from "./write-whole.ts";

test("a file is replaced whole or not at all, and nothing is left beside it", async () => {
  const folder = scratch({ note: "old" });
  const file = join(folder, "note");
  const write = async () => writeWhole(file, "new", { mode: 0o600 });
  const failing = interceptChanges((_, call) => call === "renameSync" && diskError(), write);
  await expect(failing).rejects.toThrow("injected fault");
  expect([readdirSync(folder), readFileSync(file, "utf8")]).toEqual([["note"], "old"]);
  await write();
  expect([readdirSync(folder), readFileSync(file, "utf8")]).toEqual([["note"], "new"]);
  expect(statSync(file).mode & 0o777).toBe(0o600);
});
