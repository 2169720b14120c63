// Two invariants are about where code may be, which no run of it can show.
import { readdirSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";

function sourcesMatching(pattern: RegExp) {
  return readdirSync(new URL(".", import.meta.url), { recursive: true, encoding: "utf8" })
    .map((path) => path.replaceAll("\\", "/"))
    .filter((path) => path.endsWith(".ts") && !/\.test\.ts$|^testing\/|\/fixtures\//.test(path))
    .filter((path) => pattern.test(readFileSync(new URL(path, import.meta.url), "utf8")))
    .sort();
}

test("only the write path, the first recording, the mirror of git and a push store a revision or move a branch", () => {
  expect(sourcesMatching(/\bstoreRevision\(|(insertInto|updateTable)\("(revisions|branches)"\)/)).toEqual([
    "store/revisions.ts",
    "universe/create.ts",
    "universe/mirror/commits.ts",
    "universe/transfer/revisions.ts",
    "universe/write/transaction.ts",
  ]);
});

test("only the command line prints, or ends the process", () => {
  const talking = sourcesMatching(/\bconsole\.\w+\(|\bprocess\.(stdout|stderr|exit)/);
  // Two hold the text of other programs, and the last is a prompt that its user has asked for.
  const excused = ["brain/project/starter.ts", "fleet/adapters/no-network.ts", "signals/receptors/prompt.ts"];
  const others = talking.filter((path) => !excused.includes(path));
  expect([...new Set(others.map((path) => path.split("/")[0]))]).toEqual(["cli"]);
});
