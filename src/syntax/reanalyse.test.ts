import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { analyse } from "./analyse.ts";
import { languages } from "./languages/index.ts";
import { sourceReaderOf } from "./readers.ts";
import { reanalyse } from "./reanalyse.ts";

describe.each(languages.filter(({ symbolsStandAlone }) => symbolsStandAlone).map(({ id }) => id))("%s", (id) => {
  const fixture = (name: string) => readFileSync(new URL(`languages/${id}/fixtures/${name}`, import.meta.url), "utf8");
  const { sample } = JSON.parse(fixture("suite.json"));
  const reader = sourceReaderOf(sample);

  test.each(["\n", "\r\n"])("any line dropped, repeated or spoilt gives what a whole parse gives (%j)", async (end) => {
    // Declarators that share a statement cannot be left out singly, which rules the shortcut out for their file.
    const lines = fixture(sample)
      .replace(/^let [^;]*;/m, "")
      .split(/\r?\n/);
    const text = lines.join(end);
    const before = { ...(await analyse(reader, text)), text };
    let shortcuts = 0;
    for (const [at, line] of lines.entries()) {
      for (const instead of [[], [line, line], [line, "// Remark"], [`${line} /*`], [line, "}"]]) {
        const edited = lines.toSpliced(at, 1, ...instead).join(end);
        const revised = await reanalyse(reader, before, edited);
        if (!revised) continue;
        shortcuts++;
        expect(JSON.stringify(revised), edited).toBe(JSON.stringify(await analyse(reader, edited)));
      }
    }
    expect(shortcuts).toBeGreaterThan(10);
  });
});

test("the lines of a file's own code move with an edit above them", async () => {
  const others = Array.from({ length: 9 }, (_, at) => `function f${at}(): void {\n  g();\n}\n`).join("");
  const text = `g();\nfunction g(): void {\n  f0();\n}\n${others}f1();\nimport "./late";\n`;
  const [reader, edited] = [sourceReaderOf("a.ts"), text.replace("  f0();", "  f2();\n  f3();")];
  const revised = await reanalyse(reader, { ...(await analyse(reader, text)), text }, edited);
  expect(revised).toEqual(await analyse(reader, edited));
});
