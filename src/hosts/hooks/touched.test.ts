import { expect, test } from "vitest";
import { linesOf } from "../../model/text.ts";
import { openDocument } from "../../syntax/document.ts";
import { PRICES } from "../../testing/repository.ts";
import { touchedIn } from "./touched.ts";

const FILES = {
  "a.py": `import os\n\nA = 1\nB = 2\n\n\n${PRICES}\n\nif A:\n    def late():\n        pass\n`,
  "a.go":
    "package a\n\nfunc init() {\n\tf()\n}\n\nconst (\n\tA = 1\n\tB = 2\n)\n\n// f is.\nfunc f() {\n\tg()\n}\n\nfunc g() {}\n\nfunc init() {\n\tg()\n}\n",
  "a.ts":
    "const a = 1, b = 2;\r\nfunction f() {\r\n  a;\r\n}\r\nclass C {\r\n  m() {\r\n    b;\r\n  }\r\n}\r\nlet c = 3;\r\nlet d = 4;",
};

test.each(Object.entries(FILES))("an excerpt of %s leases what the whole file would", async (path, text) => {
  const known = ((await openDocument(path, text))?.outline.symbols ?? []).map((symbol) => ({
    qualified_name: symbol.qualifiedName,
    start_line: symbol.startLine,
    end_line: symbol.endLine,
    version: symbol.version,
  }));
  const lines = linesOf(text);
  const leased = new Set<string>();
  for (const [at, line] of lines.entries()) {
    for (const changed of ["", line + line, line.replace(/\w(?=\W*$)/, "z"), `(${line}`]) {
      const after = lines.with(at, changed).join("");
      const { targets } = await touchedIn(path, text, after, 1e6);
      expect((await touchedIn(path, text, after, 1e6, known)).targets, after).toEqual(targets);
      for (const target of targets) leased.add(target);
    }
  }
  expect(leased.size).toBeGreaterThanOrEqual(known.length - 1);
});
