// Editors take no lock, so one may save between any two steps of a write.
import { existsSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { interceptChanges } from "../testing/disk-faults.ts";
import { filesUnder } from "../testing/folders.ts";
import { member, PRICES, refusal, repository, taxOf } from "../testing/repository.ts";

const FILE = "prices.py";

function saveByRename(path: string, text: string) {
  writeFileSync(`${path}~`, text);
  renameSync(`${path}~`, path);
}

describe.each([
  ["in place", writeFileSync],
  ["by rename", saveByRename],
])("a save %s", (_name, save) => {
  test("at any point of an edit is in the file, or kept beside it with a warning", async () => {
    const lost: string[] = [];
    let calls: string[] = [];
    for (let at = 1; at === 1 || calls.length >= at; at++) {
      const alice = await repository({ [FILE]: PRICES });
      const path = join(alice.root, FILE);
      const warnings: string[] = [];
      calls = await interceptChanges(
        (count) => {
          if (count !== at) return;
          save(path, (existsSync(path) ? readFileSync(path, "utf8") : PRICES).replace("return 0", "return 7"));
        },
        async () => warnings.push(...(await alice.edit("tax", taxOf(5))).warnings.map(({ message }) => message)),
      );
      if (calls.length < at) break;
      await alice.commit({ targets: [FILE] });
      expect(await alice.recorded(FILE)).toContain("// 5");
      const [holder] = Object.entries(filesUnder(alice.root)).find(([, text]) => text.includes("return 7")) ?? [];
      if (!holder) lost.push(calls.slice(0, at).join(" "));
      else if (holder !== FILE) expect(warnings.join()).toContain(holder);
    }
    expect(calls).toContain("renameSync");
    // Between these two calls a save by rename replaces the very file that cosm is about to: see docs/limits.md.
    // The calls before them vary in number, with whether the file's times have settled.
    const isKnownGap = (steps: string) => save === saveByRename && steps.endsWith("linkSync renameSync");
    expect(lost.filter((steps) => !isKnownGap(steps))).toEqual([]);
  });
});

test("a save while a sync writes its files does not drop what the sync brings", async () => {
  const alice = await repository({ [FILE]: PRICES, "notes.txt": "one\n\ntwo\n\nthree\n" });
  const bob = await member(alice, "bob");
  await bob.edit("tax", taxOf(3));
  alice.type(FILE, "// 10", "// 5");
  alice.type("notes.txt", "one", "ONE");
  await alice.commit();
  let hasSaved = false;
  await interceptChanges(
    (_count, call) => {
      if (hasSaved || call !== "writeFileSync") return;
      hasSaved = true;
      bob.type("notes.txt", "three", "THREE");
    },
    () => refusal(bob.run("sync"), "conflict"),
  );
  await bob.run("resolve", { side: "ours" });
  await bob.run("status");
  expect(bob.read("notes.txt")).toBe("ONE\n\ntwo\n\nTHREE\n");
});
