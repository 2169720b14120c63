import { readFileSync } from "node:fs";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { addressOf } from "../../model/code.ts";
import type { FileResolution, IndexedEdge } from "../../model/index-tables.ts";
import { languages } from "../../syntax/languages/index.ts";
import { project, viewOf } from "../../testing/project.ts";
import { type View, withTexts } from "../view.ts";
import { resolveFiles } from "./index.ts";

const describeEdges = (edges: IndexedEdge[]): string[] =>
  edges.map(({ from, to, ...rest }) => `${addressOf(from)} ${addressOf(to)} ${JSON.stringify(rest)}`).sort();

async function rebuilt(view: View, paths: readonly string[]): Promise<FileResolution[]> {
  const resolutions: FileResolution[] = [];
  for await (const resolution of resolveFiles(view, paths)) resolutions.push(resolution);
  return resolutions;
}

/** Each file is a pool of lines. A version of it is its first line and some of the others. */
describe.each([...languages.map(({ id }) => id), "layers"])("%s", (language) => {
  const pools = project(readFileSync(new URL(`fixtures/${language}-pools.txt`, import.meta.url), "utf8"));
  const paths = Object.keys(pools);
  const linesOf = (path: string): string[] => pools[path].trimEnd().split("\n");
  const textOf = (path: string, dropped: ReadonlySet<number>): string =>
    `${linesOf(path)
      .filter((_, at) => !dropped.has(at))
      .join("\n")
      .replaceAll("\\n", "\n")}\n`;
  const edit = fc.record({ path: fc.constantFrom(...paths), line: fc.nat(1000), whole: fc.nat(4).map((n) => n === 0) });

  test("any chain of changes gives the edges that a rebuild gives, in any order", { timeout: 120_000 }, () =>
    fc.assert(
      fc.asyncProperty(
        fc.array(fc.array(edit, { minLength: 1, maxLength: 3 }), { minLength: 6, maxLength: 12 }),
        fc.array(edit, { maxLength: 40, size: "max" }),
        async (steps, start) => {
          const dropped = new Map(paths.map((path) => [path, new Set<number>()]));
          const absent = new Set<string>();
          const toggle = <Item>(set: Set<Item>, item: Item) => set.delete(item) || set.add(item);
          const apply = (edits: typeof start): void => {
            for (const { path, line, whole } of edits) {
              const count = linesOf(path).length;
              if (whole || count === 1) toggle(absent, path);
              else toggle(dropped.get(path), 1 + (line % (count - 1)));
            }
          };
          const current = (path: string) =>
            [path, absent.has(path) ? undefined : textOf(path, dropped.get(path))] as const;
          apply(start);
          let view = await withTexts(await viewOf({}), paths.map(current));
          for (const step of steps) {
            apply(step);
            view = await withTexts(
              view,
              step.map(({ path }) => current(path)),
            );
            const afresh = await rebuilt(view, (await view.paths()).toSorted().reverse());
            expect(describeEdges(await view.allEdges())).toEqual(describeEdges(afresh.flatMap(({ edges }) => edges)));
          }
        },
      ),
      { seed: 7, numRuns: 40 },
    ),
  );

  test("shares of the paths give together what all of them give", async () => {
    const view = await viewOf(Object.fromEntries(paths.map((path) => [path, textOf(path, new Set())])));
    const normal = (all: FileResolution[]) =>
      Object.fromEntries(all.map(({ path, edges, keys }) => [path, [describeEdges(edges), keys.toSorted()]]));
    const apart = await Promise.all(paths.map((path) => rebuilt(view, [path])));
    expect(normal(apart.flat())).toEqual(normal(await rebuilt(view, paths)));
    expect((await view.allEdges()).length).toBeGreaterThan(15);
  });
});

test("editing a body resolves that symbol alone, and loads only what it needs", async () => {
  const files = project(`
    --- a.ts
    import { used } from "./used";
    import { other } from "./other";
    export function edited(): void { }
    export function below(): void { other(); }
    --- used.ts
    export function used() {}
    --- other.ts
    export function other() {}
    --- caller.ts
    import { edited } from "./a";
    edited();
  `);
  const base = await viewOf(files);
  await base.resolutions();
  const loaded: string[] = [];
  const declarations = base.declarations.bind(base);
  base.declarations = (paths) => {
    loaded.push(...paths);
    return declarations(paths);
  };
  const view = await withTexts(base, [["a.ts", files["a.ts"].replace("{ }", "{\n  used();\n}")]]);
  expect(await view.resolutions()).toMatchObject([
    { path: "a.ts", names: ["edited"], edges: [{ to: { name: "used" }, lines: [1] }] },
  ]);
  expect(loaded).toEqual(["a.ts", "used.ts"]);
});

test("a changed declaration resolves again only the files that looked it up", async () => {
  const files = project(`
    --- go.mod
    module m
    --- a.go
    package m
    func Changed() {}
    func Kept() {}
    --- b.go
    package m
    func b() { Changed() }
    --- c.go
    package m
    func c() { Kept() }
  `);
  const view = await withTexts(await viewOf(files), [["a.go", files["a.go"].replace("Changed()", "Changed(n int)")]]);
  expect((await view.resolutions()).map(({ path }) => path)).toEqual(["a.go", "b.go"]);
});
