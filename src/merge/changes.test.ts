import { expect, test } from "vitest";
import { addressOf } from "../model/code.ts";
import { openDocument } from "../syntax/document.ts";
import { diffSymbols, otherTextChanged } from "./changes.ts";

type Files = Record<string, string>;

async function pairsOf(before: Files, after: Files) {
  const open = (files: Files, path: string) => (path in files ? openDocument(path, files[path]) : undefined);
  const paths = Object.keys({ ...before, ...after });
  return Promise.all(paths.map(async (path) => ({ before: await open(before, path), after: await open(after, path) })));
}

async function changes(before: Files, after: Files) {
  return (await diffSymbols(await pairsOf(before, after))).map(({ op, before, after, layoutOnly }) => {
    const addresses = [before, after].flatMap((at) =>
      at ? [addressOf({ path: at.document.path, name: at.symbol.qualifiedName })] : [],
    );
    return [op, ...new Set(addresses), ...(layoutOnly ? ["layout"] : [])].join(" ");
  });
}

const total =
  "def total(prices):\n    amount = 0\n    for price in prices:\n        amount += price\n    return round(amount, 2)\n";
const tray = "class Tray:\n    size = 1\n    kind = 2\n\n    def a(self):\n        return 1\n";
const init = (value: number) => `\nfunc init() {\n\tlimits["n${value}"] = ${value}\n}\n`;

test.each<[string, Files, Files, string[]]>([
  [
    "a member, not its class",
    { "a.py": tray },
    { "a.py": tray.replace("return 1", "return 2") },
    ["modified a.py#Tray.a"],
  ],
  ["a class's own text", { "a.py": tray }, { "a.py": tray.replace("size = 1", "size = 3") }, ["modified a.py#Tray"]],
  [
    "a member put between two fields",
    { "a.py": tray },
    { "a.py": tray.replace("    kind", "\n    def b(self):\n        pass\n\n    kind") },
    ["added a.py#Tray.b"],
  ],
  [
    "a renamed class with its members",
    { "a.py": tray },
    { "a.py": tray.replace("Tray", "Box") },
    ["renamed a.py#Tray a.py#Box", "renamed a.py#Tray.a a.py#Box.a"],
  ],
  [
    "a rename with an edit",
    { "a.py": total },
    { "a.py": total.replace("total", "sum_up").replace("2", "3") },
    ["renamed a.py#total a.py#sum_up"],
  ],
  [
    "no rename between unrelated tiny functions",
    { "a.py": "def a():\n    return 1\n" },
    { "a.py": "def b():\n    return 2\n" },
    ["removed a.py#a", "added a.py#b"],
  ],
  [
    "a renamed file",
    { "a.py": tray },
    { "b.py": tray },
    ["moved a.py#Tray b.py#Tray", "moved a.py#Tray.a b.py#Tray.a"],
  ],
  [
    "a move rather than a rename to a lookalike",
    { "a.py": total },
    { "a.py": total.replace("total", "other").replace("2", "3"), "b.py": total },
    ["added a.py#other", "moved a.py#total b.py#total"],
  ],
  [
    "namesakes by content",
    { "a.go": `package a\n${init(1)}` },
    { "a.go": `package a\n${init(2)}${init(1)}` },
    ["added a.go#init", "renumbered a.go#init a.go#init~2"],
  ],
  [
    "the methods of a renamed type",
    { "a.go": "package a\n\ntype A int\n\nfunc (a A) N() int { return 1 }\n" },
    { "a.go": "package a\n\ntype B int\n\nfunc (a B) N() int { return 1 }\n" },
    ["renamed a.go#A a.go#B", "renamed a.go#A.N a.go#B.N"],
  ],
  ["layout", { "a.ts": "const a = [1,2];\n" }, { "a.ts": "const a = [1, 2];\n" }, ["modified a.ts#a layout"]],
  ["a space in a string", { "a.ts": "const a = 'xy';\n" }, { "a.ts": "const a = 'x y';\n" }, ["modified a.ts#a"]],
  ["nothing for new line ends", { "a.py": tray }, { "a.py": tray.replaceAll("\n", "\r\n") }, []],
])("finds %s", async (_name, before, after, expected) => {
  expect(await changes(before, after)).toEqual(expected);
});

test.each<[string, string, boolean]>([
  ["an edited symbol", `import os\n\n${tray}\n${total.replace("2", "3")}`, false],
  ["a new symbol", `import os\n\n${tray}\n${total}\n\nX = 1\n`, false],
  ["a removed symbol", `import os\n\n${total}`, false],
  ["an import", `import sys\n\n${tray}\n${total}`, true],
  ["the order", `import os\n\n${total}\n${tray}`, true],
  ["a symbol moved above an import", `${tray}\nimport os\n\n${total}`, true],
  ["blank lines", `import os\n\n${tray}\n\n${total}`, true],
  ["the final newline", `import os\n\n${tray}\n${total.trimEnd()}`, true],
])("other text: %s", async (_name, after, expected) => {
  const [pair] = await pairsOf({ "a.py": `import os\n\n${tray}\n${total}` }, { "a.py": after });
  expect(otherTextChanged(pair)).toBe(expected);
});
