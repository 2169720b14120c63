import { expect, test } from "vitest";
import { mergeFile } from "./merge-file.ts";

const fileOf = (middle: string, last: number) =>
  `def first():\n    return 0\n\n\n${middle}def last():\n    return ${last}`;
const taxOf = (rate: number) => `def tax():\n    return ${rate}\n\n\n`;

test.each(["\n", "\r\n"])("each conflict shows its own lines of the base, with line ends %j", async (lineEnd) => {
  const bytesOf = (text: string) => Buffer.from(text.replaceAll("\n", lineEnd));
  const { bytes } = await mergeFile({
    path: "a.py",
    base: bytesOf(fileOf(taxOf(10), 0)),
    ours: bytesOf(fileOf("", 1)),
    theirs: bytesOf(fileOf(taxOf(5), 2)),
    labels: { ours: "ours", theirs: "theirs", base: "base" },
  });
  const shown = [...bytes.toString().matchAll(/^\|{7} base\r?\n(.*?)^={7}/gms)].map(([, lines]) => lines?.trim());
  expect(shown).toEqual([`def tax():${lineEnd}    return 10`, "return 0"]);
});
