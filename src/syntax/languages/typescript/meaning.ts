import { attemptParse } from "./oxc.ts";

/** A piece of source may be statements, members, or one declarator of several. */
const SURROUNDINGS = [
  ["", ""],
  ["abstract class _ {\n", "\n}"],
  ["interface _ {\n", "\n}"],
  ["var ", ""],
];

/** The tree without its offsets: only a parser knows where a line end stands for a semicolon, or is text in JSX. */
export function meaningOf(source: string, extension: string): string | undefined {
  for (const [head, tail] of SURROUNDINGS) {
    const { result, problems } = attemptParse(head + source + tail, extension);
    if (result && problems.length === 0) return JSON.stringify(result.program.body, withoutLayout);
  }
  return undefined;
}

function withoutLayout(key: string, value: unknown): unknown {
  if (key === "start" || key === "end") return undefined;
  if (typeof value === "bigint") return String(value);
  if (key !== "children" || !Array.isArray(value)) return value;
  return value.map((child) => (child.type === "JSXText" ? shownText(child.raw) : child)).filter(Boolean);
}

/** JSX drops the white space around line ends, and joins the lines with one space. */
function shownText(raw: string): string {
  return raw
    .split(/[ \t]*\n[ \t]*/)
    .filter(Boolean)
    .join(" ");
}
