// The index is derived, and answers are never stale.
import { existsSync, renameSync, rmSync, statSync, utimesSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { member, repository, type Seat } from "../testing/repository.ts";

const NAMES = ["Red", "Green", "Blue"];
const FILES = [0, 1, 2, 3];

/** A file that declares `name` and a class, and uses `used` and the class from file number `other`. */
type Render = (own: number, name: string, other: number, used: string) => string;

const LANGUAGES: Record<string, { fixed: Record<string, string>; path(at: number): string; render: Render }> = {
  Go: {
    fixed: { "go.mod": "module example.com/m\n" },
    path: (at) => `p${at % 2}/f${at}.go`,
    render(own, name, other, used) {
      const from = own % 2 === other % 2 ? "" : `p${other % 2}.`;
      return `package p${own % 2}\n\n${from && `import "example.com/m/p${other % 2}"\n\n`}func ${name}() int {\n\treturn 1\n}\n
type Can${own} interface{ Do${used}() }\n\ntype Kind${own} struct{ ${from}Kind${other} }\n\nfunc (Kind${own}) Do${name}() {}\n
func Use${own}(one Kind${own}, can Can${own}) int {\n\tone.Do${used}()\n\tcan.Do${used}()\n\treturn ${from}${used}()\n}\n`;
    },
  },
  Python: {
    fixed: { "p/__init__.py": "from .f0 import *\n" },
    path: (at) => `p/f${at}.py`,
    render: (
      own,
      name,
      other,
      used,
    ) => `from ${other === 0 ? "p" : `.f${other}`} import *\n\n\ndef ${name}():\n    return 1\n\n
class Kind${own}(Kind${other}):\n    def do${name}(self):\n        pass\n\n\ndef Use${own}():\n    Kind${own}().do${used}()\n    return ${used}()\n`,
  },
  TypeScript: {
    fixed: { "package.json": '{"name": "m"}\n' },
    path: (at) => (at === 3 ? "f0/index.ts" : `f${at}.ts`),
    render(own, name, other, used) {
      const from = `"${own === 3 ? ".." : "."}/f${other % 3}"`;
      return `import { ${used} as used, Kind${other} as Base } from ${from};\nexport * from ${from};\n\nexport function ${name}() {\n  return 1;\n}\n
export class Kind${own} extends Base {\n  do${name}() {}\n}\n\nexport function Use${own}() {\n  new Kind${own}().do${used}();\n  return used();\n}\n`;
    },
  },
};

const moves = fc.record({
  kind: fc.constantFrom("write", "write", "write", "delete", "move", "edit", "rename", "land", "undo"),
  own: fc.constantFrom(...FILES),
  other: fc.constantFrom(...FILES),
  name: fc.constantFrom(...NAMES),
  used: fc.constantFrom(...NAMES),
});
type Move = typeof moves extends fc.Arbitrary<infer Value> ? Value : never;

/** Ids are left out: a symbol that moved on disk gets its old one only when the move is recorded. */
async function graphOf(seat: Seat) {
  const { symbols, edges } = await seat.run("graph.export");
  const lines = [...symbols.map(({ symbol_id: _, ...symbol }) => symbol), ...edges];
  return lines.map((line) => JSON.stringify(line)).sort();
}

/** A random move may make no sense, and is then refused. */
function unlessRefused(error: { code: string }) {
  if (!["not_found", "conflict", "exists", "invalid", "stale", "ambiguous"].includes(error.code)) throw error;
}

describe.each(Object.entries(LANGUAGES))("in %s", (_language, { fixed, path, render }) => {
  async function play(alice: Seat, bob: Seat, { kind, own, other, name, used }: Move) {
    const [file, force] = [join(alice.root, path(own)), true];
    const files = { [path(own)]: render(own, name, other, used) };
    if (kind === "write") alice.write(files);
    if (kind === "delete") rmSync(file, { force });
    if (kind === "move" && other !== 3 && existsSync(file) && existsSync(join(alice.root, path(other), "..")))
      renameSync(file, join(alice.root, path(other)));
    if (kind === "edit")
      await alice.run("edit", { symbol: `Use${own}`, replace: "return ", with: `return ${used}() + `, intent: "Use" });
    if (kind === "rename") await alice.run("rename", { symbol: `${path(own)}#${name}`, name: used, force });
    if (kind === "undo") await alice.run("undo", { force });
    if (kind !== "land") return;
    await bob.run("sync");
    bob.write(files);
    await bob.commit({ force, revert: true });
    await bob.run("land", { force });
  }

  test("each step's index equals a rebuild, and the view of the files before they were recorded", async () => {
    const start = FILES.map((at) => [path(at), render(at, NAMES[at % 3], (at + 1) % 4, NAMES[(at + 1) % 3])]);
    const alice = await repository({ ...fixed, ...Object.fromEntries(start) });
    const bob = await member(alice, "bob");
    const graphs = new Set<string>();
    for (const [at, move] of fc.sample(moves, { seed: 1, numRuns: 30 }).entries()) {
      const step = `step ${at}: ${JSON.stringify(move)}`;
      await play(alice, bob, move).catch(unlessRefused);
      const unrecorded = await graphOf(alice);
      await alice.commit({ force: true, revert: true, allowSyntaxErrors: true });
      expect((await alice.run("fsck")).problems, step).toEqual([]);
      expect(await graphOf(alice), step).toEqual(unrecorded);
      graphs.add(unrecorded.join());
    }
    expect(graphs.size).toBeGreaterThan(10);
  });
});

test("a query sees an edit that kept the file's size and time", async () => {
  const alice = await repository({ "a.py": "def one(): ...\ndef two(): ...\ndef use(): one()\n" });
  const file = join(alice.root, "a.py");
  const callersOfTwo = async () => (await alice.run("impact", { symbol: "two" })).impact.map(({ address }) => address);
  utimesSync(file, 1000, 1000);
  // Only the times of a file that has been still for a while are trusted.
  await expect.poll(() => Date.now() - statSync(file).ctimeMs).toBeGreaterThan(100);
  expect(await callersOfTwo()).toEqual([]);
  alice.type("a.py", ": one()", ": two()");
  utimesSync(file, 1000, 1000);
  expect(await callersOfTwo()).toEqual(["a.py#use"]);
});
