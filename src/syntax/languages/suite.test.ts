// Every language passes this suite, from the `suite.json` in its `fixtures` folder, and each of its
// dialects from a `NAME.suite.json`.
import { readdirSync, readFileSync } from "node:fs";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { documentOf, namesIn, symbolOf } from "../../testing/documents.ts";
import type { Document } from "../document.ts";
import {
  addImport,
  insertSource,
  removeImport,
  removeSymbol,
  replaceBody,
  replaceSymbol,
  replaceWithin,
  sourceOf,
} from "../editing/index.ts";
import { sameButForLayout } from "../layout.ts";
import { newSyntaxErrors } from "../new-errors.ts";
import { languages } from "./index.ts";

type Change = [old: string, replacement: string];

interface Suite {
  sample: string;
  symbols: string[];
  unremovable: string[];
  /** The symbol that the changes below are made in. */
  target: string;
  bodyChange: Change;
  signatureChange: Change;
  layoutChange: Change;
  breakage: Change;
  addition: { name: string; source: string };
  import: string;
  /** What goes before and after an expression, declaring `first` and `last`. */
  nesting: [string, string];
}

const SAVED_AS: Record<string, (text: string) => string> = {
  LF: (text) => text,
  CRLF: (text) => text.replaceAll("\n", "\r\n"),
  "mixed line ends": (text) => text.replace(/(?<=[a-m)])\n/g, "\r\n"),
  BOM: (text) => `\uFEFF${text}`,
  "no final newline": (text) => text.trimEnd(),
};

const listing = ({ outline }: Document) =>
  outline.symbols.map(
    ({ kind, qualifiedName, startLine, endLine }) => `${kind} ${qualifiedName} ${startLine}-${endLine}`,
  );

const suites = languages.flatMap(({ id }) => {
  const dialects = readdirSync(new URL(`${id}/fixtures`, import.meta.url)).filter((name) =>
    name.endsWith(".suite.json"),
  );
  return ["suite.json", ...dialects].map((name) => [id, name] as const);
});

describe.each(suites)("%s %s", (id, suiteName) => {
  const fixture = (name: string) => readFileSync(new URL(`${id}/fixtures/${name}`, import.meta.url), "utf8");
  const suite: Suite = JSON.parse(fixture(suiteName));
  const sample = fixture(suite.sample).replaceAll("\r\n", "\n");
  const open = (text: string) => documentOf(suite.sample, text);
  const changed = async (doc: Document, change: Change) =>
    open(await replaceWithin(doc, symbolOf(doc, suite.target), ...change));

  describe.each(Object.entries(SAVED_AS))("saved with %s", (_name, save) => {
    const text = save(sample);

    test("has the same symbols and hashes", async () => {
      const doc = await open(text);
      const hashes = ({ outline }: Document) => outline.symbols.map((symbol) => symbol.version + symbol.signatureHash);
      expect(doc.outline.errors).toEqual([]);
      expect(listing(doc)).toEqual(suite.symbols);
      expect(hashes(doc)).toEqual(hashes(await open(sample)));
    });

    test("writing back what was shown changes no byte", async () => {
      const doc = await open(text);
      for (const symbol of doc.outline.symbols) {
        const source = sourceOf(doc, symbol);
        expect(await replaceSymbol(doc, symbol, source)).toBe(text);
        expect(await replaceSymbol(doc, symbol, source.replaceAll("\r", "").trimEnd())).toBe(text);
        const body = symbol.body && text.slice(symbol.body.start, symbol.body.end);
        if (body) expect(await replaceBody(doc, symbol, body)).toBe(text);
      }
    });

    test("an edit changes only what differs", async () => {
      const doc = await open(text);
      const symbol = symbolOf(doc, suite.target);
      const source = sourceOf(doc, symbol).replaceAll("\r", "");
      const edited = await replaceSymbol(doc, symbol, source.replace(...suite.signatureChange));
      expect(edited).toBe(text.slice(0, symbol.start) + text.slice(symbol.start).replace(...suite.signatureChange));
    });

    test("adding a symbol and removing it gives the file back", async () => {
      const doc = await open(text);
      const added = await open(await insertSource(doc, suite.addition.source));
      expect(added.outline.errors).toEqual([]);
      expect((await removeSymbol(added, symbolOf(added, suite.addition.name))).trimEnd()).toBe(text.trimEnd());
    });

    test("adding an import twice and removing it once gives the file back", async () => {
      const added = await open(await addImport(await open(text), suite.import));
      expect(added.text).not.toBe(text);
      expect(added.outline.errors).toEqual([]);
      expect(await addImport(added, suite.import)).toBe(added.text);
      expect(await removeImport(added, suite.import)).toBe(text);
    });

    test("removing any symbol leaves valid code and the other symbols", async () => {
      const doc = await open(text);
      for (const symbol of doc.outline.symbols) {
        if (suite.unremovable.includes(symbol.qualifiedName)) {
          await expect(removeSymbol(doc, symbol)).rejects.toMatchObject({ code: "invalid" });
          continue;
        }
        const after = await open(await removeSymbol(doc, symbol));
        const others = doc.outline.symbols.filter(({ start }) => start < symbol.start || start >= symbol.end);
        expect(after.outline.errors).toEqual([]);
        expect(after.outline.symbols.map(({ name }) => name)).toEqual(others.map(({ name }) => name));
      }
    });
  });

  test("a symbol can be added beside any top-level one", async () => {
    const doc = await open(sample);
    for (const symbol of doc.outline.symbols.filter(({ parent }) => parent < 0)) {
      for (const where of ["before", "after"] as const) {
        const after = await open(await insertSource(doc, suite.addition.source, { where, symbol }));
        expect(after.outline.errors).toEqual([]);
        expect(namesIn(after).sort()).toEqual([...namesIn(doc), suite.addition.name].sort());
      }
    }
  });

  test("the signature's hash follows the signature, and not the body or the layout", async () => {
    const doc = await open(sample);
    const { signatureHash, version } = symbolOf(doc, suite.target);
    const after = async (change: Change) => symbolOf(await changed(doc, change), suite.target);
    expect(await after(suite.bodyChange)).toMatchObject({ signatureHash, version: expect.not.stringMatching(version) });
    expect(await after(suite.layoutChange)).toMatchObject({ signatureHash });
    expect(await after(suite.signatureChange)).not.toMatchObject({ signatureHash });
  });

  test("a change of layout is told from a change of code", async () => {
    const doc = await open(sample);
    const source = sourceOf(doc, symbolOf(doc, suite.target));
    expect(await sameButForLayout(doc.reader, source, source.replace(...suite.layoutChange))).toBe(true);
    expect(await sameButForLayout(doc.reader, source, source.replace(...suite.bodyChange))).toBe(false);
  });

  test("a broken statement is reported on its line, and costs no symbol", async () => {
    const doc = await open(sample);
    const broken = await changed(doc, suite.breakage);
    const line = broken.text.split("\n").findIndex((each) => each.includes(suite.breakage[1])) + 1;
    expect(newSyntaxErrors(doc, broken)).toMatchObject([{ line }]);
    expect(listing(broken)).toEqual(suite.symbols);
  });

  test("an old error neither blocks a change nor hides a new error", async () => {
    const broken = await changed(await open(sample), suite.breakage);
    const sound = await open(await addImport(broken, suite.import));
    expect(newSyntaxErrors(broken, sound)).toEqual([]);
    expect(newSyntaxErrors(broken, await open(`${sound.text}\n= =\n`))).toHaveLength(1);
  });

  test("conflict markers are errors, and both sides keep their symbols", async () => {
    const { source, name } = suite.addition;
    const doc = await open(`${sample}\n<<<<<<< ours\n${source}\n=======\n${source}\n>>>>>>> theirs\n`);
    expect(doc.outline.errors.map(({ message }) => message)).toEqual(Array(3).fill("Unresolved conflict marker"));
    expect(namesIn(doc).slice(-2)).toEqual([name, `${name}~2`]);
  });

  test.each([
    ["closed", `${"(".repeat(10_000)}1${")".repeat(10_000)}`],
    ["never closed", "[".repeat(10_000)],
  ])("ten thousand brackets, %s, are an error between intact symbols", async (_name, expression) => {
    const doc = await open(suite.nesting.join(expression));
    expect(doc.outline.errors).toHaveLength(1);
    expect(namesIn(doc)).toEqual(["first", "last"]);
  });

  test.each([" + 1", ".a()"])("a chain of 30,000 times `%s` leaves its neighbours intact", async (link) => {
    const doc = await open(suite.nesting.join(`a${link.repeat(30_000)}`));
    expect(namesIn(doc)).toEqual(expect.arrayContaining(["first", "last"]));
  });

  test("any damage gives unique names and spans that nest", async () => {
    const scraps = ["", "{", "}", "(", ")", '"', "`", '"""', "/*", "\n", "\r", "\n  ", "\\", "#", "😀", "\0", ":", ";"];
    const damage = fc.tuple(fc.nat(sample.length), fc.nat(30), fc.constantFrom(...scraps));
    const property = fc.asyncProperty(fc.array(damage, { maxLength: 3 }), async (damages) => {
      const text = damages.reduce((old, [at, cut, scrap]) => old.slice(0, at) + scrap + old.slice(at + cut), sample);
      const doc = await open(text.toWellFormed());
      const { symbols } = doc.outline;
      expect(new Set(namesIn(doc)).size).toBe(symbols.length);
      const ends = new Map<number, number>();
      for (const symbol of symbols) {
        const outer = symbols[symbol.parent] ?? { start: 0, end: text.length };
        expect(symbol.start).toBeGreaterThanOrEqual(ends.get(symbol.parent) ?? outer.start);
        expect(symbol.end).toBeLessThanOrEqual(outer.end);
        ends.set(symbol.parent, symbol.end);
        expect(await replaceSymbol(doc, symbol, sourceOf(doc, symbol))).toBe(doc.text);
      }
    });
    await fc.assert(property, { seed: 1, numRuns: 200 });
  });
});
