import { once } from "../../model/collections.ts";
import type { Declaration, Expr, Header, Space } from "../../syntax/facts/form.ts";
import { unpack } from "../../syntax/facts/packing.ts";
import type { FileInfo } from "../../syntax/facts/rules.ts";
import { readLines, readPreamble, type Tag } from "../../syntax/facts/stored.ts";
import type { Ancestry } from "./ancestry.ts";
import type { Table } from "./memo.ts";
import type { Meaning, NamedType, Part, Value } from "./values.ts";

/** Where expressions are evaluated. Those of a body get a context of their own, which is dropped with the body. */
export class Context {
  /** Undefined for the language's library. */
  readonly file: SourceFile | undefined;
  readonly values: Table<Expr, Value> = new Map();
  readonly ancestries: Table<NamedType, Ancestry> = new Map();
  private readonly meanings: Partial<Record<Space | "either", Table<Expr, Meaning>>> = {};

  constructor(file: SourceFile | undefined) {
    this.file = file;
  }

  meaningsIn(space: Space | "either" = "either"): Table<Expr, Meaning> {
    this.meanings[space] ??= new Map();
    return this.meanings[space];
  }
}

/** One file's declarations, unpacked as they are asked for. */
export class SourceFile implements FileInfo {
  readonly path: string;
  readonly header: Header;
  readonly context = new Context(this);
  /** What bare names mean in it, by space and name. */
  readonly names: Record<Space | "either", Table<string, Meaning>> = {
    type: new Map(),
    value: new Map(),
    either: new Map(),
  };
  readonly tags: () => Tag[];
  readonly entries: () => Map<string, string>;
  private readonly parts = new Map<string, Part[]>();

  constructor(path: string, declarations: string) {
    const { header, tags, end } = readPreamble(declarations);
    this.path = path;
    this.header = unpack<Header>(header)[0] as Header;
    this.tags = once(() => JSON.parse(tags));
    this.entries = once(() => readLines(declarations, end));
  }

  partsAt(entry: string): readonly Part[] {
    let parts = this.parts.get(entry);
    if (!parts) {
      const packed = this.entries().get(entry);
      if (packed === undefined) return [];
      parts = unpack<Declaration>(packed).map((declaration) => ({ declaration, context: this.context }));
      this.parts.set(entry, parts);
    }
    return parts;
  }
}
