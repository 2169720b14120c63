import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { openDocument } from "../syntax/document.ts";
import { mergeFile } from "./merge-file.ts";
import { pickChanges } from "./pick.ts";

const languages = [
  {
    path: "a.go",
    head: (modules: string[]) => `package a\n\nimport (\n${modules.map((name) => `\t"${name}"\n`).join("")})\n`,
    define: (name: string, value: string) => `\nfunc ${name}() int {\n\treturn ${value}\n}\n`,
  },
  {
    path: "a.py",
    head: (modules: string[]) => modules.map((name) => `import ${name}\n`).join(""),
    define: (name: string, value: string) => `\n\ndef ${name}():\n    return ${value}\n`,
  },
  {
    path: "a.ts",
    head: (modules: string[]) => `import { ${modules.join(", ")} } from "./x";\n`,
    define: (name: string, value: string) => `\nexport function ${name}() {\n  return ${value};\n}\n`,
  },
];

const settings = { seed: 7, numRuns: 60 };
const steps = fc.array(fc.record({ edit: fc.constantFrom("keep", "edit", "remove", "add"), ours: fc.boolean() }), {
  minLength: 1,
  maxLength: 8,
});

describe.each(languages)("$path", ({ path, head, define }) => {
  async function merge(...texts: string[]) {
    const [base, ours, theirs] = texts.map((text) => Buffer.from(text));
    const { bytes, conflicts } = await mergeFile({ path, base, ours, theirs });
    return conflicts.length > 0 ? undefined : Buffer.from(bytes).toString();
  }

  /** The file with the steps of the given sides applied, each to a symbol of its own. */
  function fileOf(all: { edit: string; ours: boolean }[], ...sides: boolean[]) {
    const symbols = all.map(({ edit, ours }, at) => {
      const plain = define(`f${at}`, `${at}`);
      const edited = {
        keep: plain,
        edit: define(`f${at}`, `-${at}`),
        remove: "",
        add: plain + define(`g${at}`, `${at}00`),
      };
      return sides.includes(ours) ? edited[edit] : plain;
    });
    return head(["m"]) + symbols.join("");
  }

  test("changes to different symbols commute, and an unchanged side gives the other", () =>
    fc.assert(
      fc.asyncProperty(steps, async (all) => {
        const [base, ours, theirs] = [fileOf(all), fileOf(all, true), fileOf(all, false)];
        expect(await merge(base, ours, theirs)).toBe(fileOf(all, true, false));
        expect(await merge(base, theirs, ours)).toBe(fileOf(all, true, false));
        expect(await merge(base, base, theirs)).toBe(theirs);
      }),
      settings,
    ));

  test("what was picked merges back into the whole", () =>
    fc.assert(
      fc.asyncProperty(steps, async (all) => {
        const texts = [fileOf(all), fileOf(all, true, false)];
        const [before, after] = await Promise.all(texts.map((text) => openDocument(path, text)));
        const picked = await pickChanges(
          before,
          after,
          (change) => all[Number((change.after ?? change.before).symbol.name.slice(1))].ours,
          false,
        );
        expect(picked.split("\n").sort()).toEqual(fileOf(all, true).split("\n").sort());
        expect(await merge(texts[0], picked, texts[1])).toBe(texts[1]);
      }),
      settings,
    ));

  test("32 agents each add a function and an import", async () => {
    const base = head(["m"]) + define("f", "m.x");
    let trunk = base;
    for (let agent = 0; agent < 32; agent++) {
      const name = `m${agent % 20}`;
      trunk = await merge(base, trunk, head(["m", name]) + define("f", "m.x") + define(`g${agent}`, `${name}.x`));
      expect(trunk).toBeDefined();
    }
    const { outline } = await openDocument(path, trunk);
    expect([outline.symbols.length, outline.errors, trunk.match(/\bm\d+\b(?!\.)/g).length]).toEqual([33, [], 20]);
  });

  test("a clean merge of random insertions holds both, and parses if the sides do", () => {
    const base = head(["m"]) + define("f", "m.x") + define("g", "2");
    const cut = fc.tuple(fc.nat(base.length), fc.constantFrom("", "\n", "(", "}", " ", '"', ","));
    const parses = async (text: string) => (await openDocument(path, text)).outline.errors.length === 0;
    return fc.assert(
      fc.asyncProperty(cut, cut, async (...cuts) => {
        const sides = cuts.map(([at, noise], side) => `${base.slice(0, at)}${noise}zz${side}${base.slice(at)}`);
        const merged = await merge(base, ...sides);
        if (merged === undefined) return;
        expect([merged.includes("zz0"), merged.includes("zz1")]).toEqual([true, true]);
        if ((await parses(sides[0])) && (await parses(sides[1]))) expect(await parses(merged)).toBe(true);
      }),
      { ...settings, numRuns: 200 },
    );
  });
});
