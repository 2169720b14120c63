// The few builtin types and functions through which the tree's own types pass: containers, promises and the like.
import { unique } from "../../model/collections.ts";
import { builtin, declaration, functionOf, unionOf } from "./expressions.ts";
import { type Declaration, type Expr, type Parameter, PLAIN, type TypeParameter, UNKNOWN } from "./form.ts";

/**
 * From names to a function's type, or from `Names<T>` to members. Several names may share an entry, parted by spaces;
 * a static member starts with a dot. Types are written `List<T>`, `(A,B)=>R`, `[A,B]`, `A|B`, `A&B`, `this`, `?` for
 * unknown and `_` for plain; a lone capital is a type parameter.
 */
export type Library = Readonly<Record<string, string | Readonly<Record<string, string>>>>;

function parseType(notation: string): Expr {
  const tokens = notation.match(/=>|\w+|\S/g) ?? [];
  let at = 0;
  const take = (token: string): boolean => tokens[at] === token && ++at > 0;

  function listUntil(end: string): Expr[] {
    const items: Expr[] = [];
    while (at < tokens.length && !take(end)) {
      items.push(type());
      take(",");
    }
    return items;
  }

  function single(): Expr {
    if (take("[")) return { op: "tuple", items: listUntil("]") };
    if (take("(")) {
      const parameters = listUntil(")").map((type): Parameter => ({ op: "input", name: "", type, optional: true }));
      take("=>");
      return functionOf({ op: "signature", parameters, result: type() });
    }
    const name = tokens[at++] ?? "?";
    if (name === "?") return UNKNOWN;
    if (name === "_") return PLAIN;
    if (/^([A-Z]|this)$/.test(name)) return { op: "typeParameter", name };
    return builtin(name, ...(take("<") ? listUntil(">") : []));
  }

  function type(): Expr {
    const left = single();
    if (take("|")) return unionOf([left, type()]);
    return take("&") ? { op: "intersection", items: [left, type()] } : left;
  }

  return type();
}

/** A function's type parameters are in the order in which they first appear, for calls that spell them out. */
function functionAt(notation: string): Expr {
  const value = parseType(notation);
  const typeParameters = unique(notation.match(/\b[A-Z]\b/g) ?? []).map(
    (name): TypeParameter => ({ op: "typeParameter", name }),
  );
  return value.op === "function" ? functionOf(...value.signatures.map((each) => ({ ...each, typeParameters }))) : value;
}

function membersOf(entry: Readonly<Record<string, string>>): Declaration[] {
  return Object.entries(entry).flatMap(([names, notation]) => {
    const value = parseType(notation);
    return names
      .split(" ")
      .map((name) => declaration("variable", name.replace(/^\./, ""), { value, static: name.startsWith(".") }));
  });
}

export function declarationsOf(library: Library): Declaration[] {
  return Object.entries(library).flatMap(([heading, entry]) => {
    const [names = "", parameters] = heading.split(/[<>]/);
    const typeParameters = parameters?.split(",").map((name): TypeParameter => ({ op: "typeParameter", name }));
    const rest =
      typeof entry === "string" ? { value: functionAt(entry) } : { members: membersOf(entry), typeParameters };
    return names.split(" ").map((name) => declaration(rest.members ? "class" : "function", name, rest));
  });
}
