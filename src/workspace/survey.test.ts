import { chmodSync, mkdirSync, renameSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, onTestFinished, test } from "vitest";
import { openUniverse } from "../index.ts";
import { repository, SHOP, scratch, taxOf, writeFiles } from "../testing/repository.ts";

async function watching(root: string) {
  const open = await openUniverse(root, { agent: "alice", watch: true });
  onTestFinished(() => open.close());
  const changes = async () => (await open.run("status", {})).changes.map(({ op, path }) => `${op} ${path}`);
  await changes();
  return { ...open, changes };
}

test("a watching process sees a save that came just before the question", async () => {
  const alice = await repository();
  const open = await watching(alice.root);
  for (let divisor = 11; divisor < 40; divisor++) {
    alice.write({ "shop/prices.py": taxOf(divisor) });
    expect((await open.run("show", { symbol: "tax" })).source).toContain(`// ${divisor}`);
  }
});

test("it sees more changes at once than it keeps count of", async () => {
  const alice = await repository();
  const open = await watching(alice.root);
  for (let at = 0; at < 9000; at++) alice.write({ [`shop/.swap${at % 2}`]: "" });
  for (const at of [0, 1]) rmSync(join(alice.root, `shop/.swap${at}`));
  alice.write({ "README.md": "Last\n" });
  expect(await open.changes()).toEqual(["modified README.md"]);
});

test("it sees what another process records", async () => {
  const alice = await repository();
  const open = await watching(alice.root);
  await alice.edit("tax", taxOf(7));
  expect(await open.changes()).toEqual([]);
  expect((await open.run("show", { symbol: "tax" })).source).toContain("// 7");
});

test("after any changes to files and folders it says what a full look says", async () => {
  const path = fc.constantFrom("README.md", "a", "b", "shop", "shop/a", "shop/deep", "shop/deep/a", "a/a");
  const step = fc.tuple(fc.constantFrom("write", "remove", "rename", "mkdir", "link", "chmod", "ignore"), path, path);
  await fc.assert(
    fc.asyncProperty(fc.array(step, { minLength: 12, maxLength: 12 }), async (steps) => {
      const [watched, plain] = [await repository(SHOP), await repository(SHOP)];
      const open = await watching(watched.root);
      const outside = scratch();
      for (const [at, [action, one, other]] of steps.entries()) {
        for (const { root } of [watched, plain]) {
          const act = {
            write: () => writeFiles(root, { [one]: `${at}\n` }),
            remove: () => rmSync(join(root, one), { recursive: true }),
            rename: () => renameSync(join(root, one), join(root, other)),
            mkdir: () => mkdirSync(join(root, one)),
            link: () => symlinkSync(join(outside, "absent", "absent"), join(root, one)),
            chmod: () => chmodSync(join(root, one), 0o755),
            ignore: () => writeFiles(root, { ".gitignore": `/${one}\n` }),
          };
          // Many steps make no sense for what is there, and then fail in both folders alike.
          await Promise.resolve()
            .then(act[action])
            .catch(() => {});
        }
        expect(await open.changes()).toEqual(
          (await plain.run("status")).changes.map(({ op, path: file }) => `${op} ${file}`),
        );
      }
    }),
    { seed: 4, numRuns: 12 },
  );
});
