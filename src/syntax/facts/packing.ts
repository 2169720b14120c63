// Records as one line of JSON: a table whose rows refer to earlier rows. Equal records share a row, so a chain of
// calls takes linear room, and equal facts give equal text.
import {
  type Declaration,
  type Expr,
  type Header,
  type Parameter,
  type Reference,
  type Signature,
  UNKNOWN,
} from "./form.ts";
import { RowTable } from "./row-table.ts";

type Packable = Expr | Parameter | Signature | Declaration | Header | Reference;
type FieldsOf<Op, Each = Packable> = Each extends { op: infer Ops } ? (Op extends Ops ? keyof Each : never) : never;

/** A row is the position of its `op` here, then these fields. The rarely set come last, since those are left off. */
const LAYOUT: { [Op in Packable["op"]]: FieldsOf<Op>[] } = {
  name: ["name", "space"],
  member: ["of", "name", "space"],
  reference: ["role", "expr", "lines", "arity"],
  call: ["callee", "args", "constructs", "expected", "typeArgs", "keywords"],
  instance: ["of", "args"],
  input: ["name", "type", "text", "optional", "variadic", "keywordOnly"],
  signature: ["parameters", "result", "resultTexts", "typeParameters", "fingerprint", "proves", "receiver"],
  declaration: [
    "kind",
    "name",
    "symbol",
    "value",
    "visibility",
    "members",
    "bases",
    "typeParameters",
    "static",
    "renames",
    "weak",
    "yields",
    "module",
    "final",
    "partial",
    "announces",
    "virtual",
  ],
  typeParameter: ["name", "bound", "fallback"],
  function: ["signatures"],
  unknown: [],
  nothing: [],
  plain: [],
  module: ["specifier"],
  scoped: ["of", "name", "otherwise", "space"],
  builtin: ["name", "args"],
  classOf: ["of"],
  super: ["of"],
  unwrapped: ["of"],
  argument: ["call", "position", "keyword"],
  parameter: ["of", "position"],
  item: ["of", "position"],
  guarded: ["of", "guard"],
  indexed: ["of", "name"],
  conditional: ["of", "pattern", "fitting", "otherwise"],
  shape: ["declaration"],
  tuple: ["items"],
  union: ["items"],
  intersection: ["items"],
  applied: ["of", "name", "args", "scopes", "typeArity", "keywords", "signature"],
  first: ["items"],
  header: ["opens", "reexports", "package", "condition"],
  included: ["name", "scopes", "space", "opened"],
};

interface Codec {
  code: number;
  cellsOf(record: Packable): unknown[];
  recordOf(row: unknown[], read: (cell: unknown) => unknown): Packable;
}

/**
 * Compiled from `LAYOUT`, and from nothing else. A loop over field names runs several times slower than code that spells
 * them out, and gives records of one kind many shapes, which slows all that reads them.
 */
function codecOf(op: string, fields: readonly string[], code: number): Codec {
  const cells = fields.map((field) => `record.${field}`);
  const properties = fields.map((field, at) => `${field}: row.length > ${at + 1} ? read(row[${at + 1}]) : undefined`);
  return {
    code,
    cellsOf: new Function("record", `return [${cells}]`) as Codec["cellsOf"],
    recordOf: new Function("row", "read", `return { op: "${op}", ${properties} }`) as Codec["recordOf"],
  };
}

const BY_CODE = Object.entries(LAYOUT).map(([op, fields], code) => codecOf(op, fields, code));
const BY_OP = new Map(Object.keys(LAYOUT).map((op, code) => [op, BY_CODE[code]]));

/** Stand before the first row of every table, so that each costs a digit or two. */
const WORDS = [
  "references",
  "calls",
  "uses_type",
  "value",
  "type",
  "function",
  "variable",
  "file",
  "alias",
  "imports",
  "overrides",
  "class",
  "part",
  "this",
];
const WORD_ROWS = new Map(WORDS.map((word, at) => [word, at + 1]));

/** Expressions nested deeper are cut, to spare the stack. Not these, in whose place no expression may stand. */
const DEEPEST = 300;
const UNCUT = new Set(["input", "signature", "declaration", "typeParameter"]);

const table = new RowTable();

/** In a row, 0 is an absent field, a positive number a row counted from 1, and any other n the number -2 - n. */
export function pack(records: readonly Packable[]): string {
  const packed = new Map<Packable, number>();

  function write(value: unknown, depth: number): void {
    if (typeof value === "string") {
      const word = WORD_ROWS.get(value);
      if (word) table.number(word);
      else table.text(value);
    } else if (typeof value === "number") table.number(-2 - value);
    else if (!value) table.number(0);
    else if (value === true) table.flag();
    else if (Array.isArray(value)) {
      table.openList();
      for (const item of value) write(item, depth);
      table.closeList();
    } else table.number(row(value as Packable, depth + 1));
  }

  function row(record: Packable, depth: number): number {
    const known = packed.get(record);
    if (known) return known;
    if (depth > DEEPEST && !UNCUT.has(record.op)) return row(UNKNOWN, 0);
    const { code, cellsOf } = BY_OP.get(record.op) as Codec;
    const start = table.openRow(code);
    let absent = 0;
    for (const value of cellsOf(record)) {
      if (value === undefined || value === false) absent++;
      else {
        for (; absent > 0; absent--) table.number(0);
        write(value, depth);
      }
    }
    const number = WORDS.length + table.closeRow(start);
    packed.set(record, number);
    return number;
  }

  table.clear();
  write(records, 0);
  return table.finish();
}

export function unpack<Root extends Packable>(text: string): Root[] {
  const rows: unknown[][] = JSON.parse(text);
  const roots = rows.pop();
  const records: unknown[] = [undefined, ...WORDS];
  const read = (cell: unknown): unknown => {
    if (typeof cell === "number") return cell < 0 ? -2 - cell : records[cell];
    return Array.isArray(cell) ? cell.map(read) : cell;
  };
  for (const row of rows) records.push((BY_CODE[row[0] as number] as Codec).recordOf(row, read));
  return read(roots) as Root[];
}
