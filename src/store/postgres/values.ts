// Values on their way to and from PostgreSQL, which must come back as they do from SQLite.
import pg, { type CustomTypesConfig } from "pg";

const ESCAPE = "\u0001";
const LONE_SURROGATE = /\p{Surrogate}/gu;

/** PostgreSQL's text cannot hold NUL. It and U+0001 become two characters each, which keeps the order of texts. */
export function toParameter(value: unknown): unknown {
  if (typeof value !== "string") return value;
  // SQLite gives half a surrogate pair back as one replacement character for each of its three bytes.
  const whole = value.replace(LONE_SURROGATE, "\ufffd".repeat(3));
  if (!whole.includes("\0") && !whole.includes(ESCAPE)) return whole;
  return whole.replaceAll(ESCAPE, `${ESCAPE}\u0002`).replaceAll("\0", ESCAPE + ESCAPE);
}

const ESCAPED = new RegExp(`${ESCAPE}(.)`, "g");

function fromText(text: string): string {
  return text.includes(ESCAPE) ? text.replace(ESCAPED, (_, second) => (second === ESCAPE ? "\0" : ESCAPE)) : text;
}

const { builtins } = pg.types;
const PARSERS = new Map<number, (text: string) => unknown>([
  [builtins.TEXT, fromText],
  // Times, counts and sums all fit in a double.
  [builtins.INT8, Number],
  [builtins.NUMERIC, Number],
  [builtins.BOOL, (text) => Number(text === "t")],
]);

export const TYPES: CustomTypesConfig = {
  getTypeParser: (type: number) => PARSERS.get(type) ?? pg.types.getTypeParser(type),
};
