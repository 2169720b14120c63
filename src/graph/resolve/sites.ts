import type { Confidence, EdgeKind, Place } from "../../model/code.ts";
import type { Span } from "../../syntax/outline.ts";
import type { View } from "../view.ts";

export type LiteralKind = "string" | "number" | "boolean" | "null";

/** The arguments of a call, as written. */
export interface ArgumentShape {
  /** One entry for each positional argument that is not spread: its kind if it is a literal. */
  positional: (LiteralKind | undefined)[];
  keywords: string[];
  /** Whether more may be passed than is written: `...xs`, `**options`, or a lone call with several results. */
  spread: boolean;
}

export interface CalleeParameter {
  name: string;
  optional: boolean;
  /** Takes the remaining positional arguments, or with `keywordOnly` the remaining keywords. */
  variadic: boolean;
  keywordOnly: boolean;
  /** As written, on one line; "" when there is none. */
  type: string;
}

/** A signature as a call sees it: without the receiver. */
export interface CalleeSignature {
  parameters: CalleeParameter[];
  /** The type of each result as written; empty when none is declared. */
  results: string[];
}

/** One occurrence of a name that is not a local variable. The span is that of the name as written. */
export interface Site extends Span {
  from: Place;
  /** Counted from 1. */
  line: number;
  text: string;
  kind: EdgeKind;
  /**
   * - `resolved`: it has a `target`.
   * - `external`: a builtin, or from outside the tree.
   * - `unknown`: could not tell, as with a member of a receiver whose type is not known.
   * - `missing`: an unbound name, or a member that a known module or a fully known type lacks.
   */
  status: "resolved" | "external" | "unknown" | "missing";
  target?: Place;
  confidence?: Confidence;
  /** The name is not the target's own but that of a field or the like, which is no symbol and counts toward `target`. */
  viaField: boolean;
  /** In an import or export statement. */
  inImport: boolean;
  /** The name was given by an alias (`import { a as b }`, a default import), so renaming the target leaves it alone. */
  viaAlias: boolean;
  /** `{ name }`, where the name is both key and value. */
  shorthand: boolean;
  /** `pkg.` in `pkg.F`, dot included. */
  qualifier?: Span;
  /** Runs when the file is loaded, and not only when some function is called. */
  atLoad: boolean;
  /** For a call. `signatures` has one entry for each overload, and none when the target's parameters are not known. */
  call?: { arguments: ArgumentShape; signatures: CalleeSignature[] };
}

/** Every site in a file, in text order. */
export async function sitesIn(_view: View, _path: string): Promise<Site[]> {
  return [];
}
