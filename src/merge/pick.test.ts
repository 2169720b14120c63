import { expect, test } from "vitest";
import { openDocument } from "../syntax/document.ts";
import { pickChanges } from "./pick.ts";

async function pick(before: string, after: string, names: string[], otherText = false) {
  const [left, right] = await Promise.all([before, after].map((text) => openDocument("a.py", text)));
  return pickChanges(
    left,
    right,
    ({ before, after }) => names.includes((after ?? before).symbol.qualifiedName),
    otherText,
  );
}

const def = (name: string, value = 0) => `def ${name}():\n    return ${value}\n`;
const method = (name: string, value = 0) => `    def ${name}(self):\n        return ${value}\n`;
const file = (...parts: string[]) => parts.join("\n\n");
const box = (size: number, ...methods: string[]) => [`class Box:\n    size = ${size}\n`, ...methods].join("\n");

const before = file("import os\n", def("a"), def("gone", 5), box(1, method("m")));
const after = file("import sys\n", def("a", 1), box(2, method("m", 1), method("n", 7)), "print(1)\n", def("z", 9));

test.each<[string[], boolean, string]>([
  [[], false, before],
  [["a", "gone", "Box", "Box.m", "Box.n", "z"], true, after],
  [["a"], false, file("import os\n", def("a", 1), def("gone", 5), box(1, method("m")))],
  [["gone"], false, file("import os\n", def("a"), box(1, method("m")))],
  [["Box"], false, file("import os\n", def("a"), def("gone", 5), box(2, method("m")))],
  [["Box.n"], false, file("import os\n", def("a"), def("gone", 5), box(1, method("m"), method("n", 7)))],
  [["z"], false, file(before, def("z", 9))],
  [[], true, file("import sys\n", def("a"), def("gone", 5), box(1, method("m")), "print(1)\n")],
])("keeps %j, other text %s", async (names, otherText, expected) => {
  expect(await pick(before, after, names, otherText)).toBe(expected);
});

test("a new first symbol goes after the byte-order mark, with the file's line ends", async () => {
  const crlf = (text: string) => `\uFEFF${text.replaceAll("\n", "\r\n")}`;
  expect(await pick(crlf(def("b")), file(def("a", 1), def("b", 2)), ["a"])).toBe(crlf(file(def("a", 1), def("b"))));
});

test("picks from a file that was empty", async () => {
  expect(await pick("", file(def("a"), def("b")), ["b"])).toBe(def("b"));
});
