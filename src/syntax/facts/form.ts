// The language-neutral form of a file's facts. Expressions are immutable, may share parts, and hold no cycle and no
// position. Locals are gone from them: a use of a local is the expression that it was given. A type is written as an
// expression too, one that evaluates to a value of that type.
import type { EdgeKind } from "../../model/code.ts";

/** For languages where a type and a value may share a name. Left out, a name means either. */
export type Space = "type" | "value";

export type Expr =
  | { op: "unknown" }
  /** Null and its like, which add nothing to a union. */
  | { op: "nothing" }
  /** A number, a string, or anything else from which no member or call leads back into the tree. */
  | { op: "plain" }
  /** Looked up in the file, its module, its wildcard imports, the builtins and the global module, in that order. */
  | { op: "name"; name: string; space?: Space }
  /** What the language's `resolveImport` makes of the specifier. */
  | { op: "module"; specifier: string }
  | { op: "member"; of: Expr; name: string; space?: Space }
  /** The member if there is one, or else `otherwise`: an implicit `this`, a namespace, an extension method. */
  | { op: "scoped"; of: Expr; name: string; otherwise: Expr; space?: Space }
  | Included
  /** A function of the language's library, or a value of a type in it, whatever the file calls by that name. */
  | { op: "builtin"; name: string; args?: Expr[] }
  /** A value of the type that `of` names. */
  | { op: "instance"; of: Expr; args?: Expr[] }
  /** The reverse of `instance`. */
  | { op: "classOf"; of: Expr }
  /** What awaiting `of` gives: its `awaited` hook if it has one, or else itself. */
  | { op: "unwrapped"; of: Expr }
  /** `of` without the members of its own type. */
  | { op: "super"; of: Expr }
  | TypeParameter
  | Call
  | Applied
  /** What a call expects of one argument. This is how a callback's parameters get their types. */
  | { op: "argument"; call: Expr; position: number; keyword?: string }
  /** A parameter of the function `of`; at position -1, its receiver. */
  | { op: "parameter"; of: Expr; position: number }
  /** An item of a tuple, or else any element. */
  | { op: "item"; of: Expr; position: number }
  /** The type of a member, as `T["size"]`: unlike `member`, it is worked out again once `T` is known. */
  | { op: "indexed"; of: Expr; name: string }
  /** `fitting` with the type parameters that `of` gives to `pattern`, if it fits; `otherwise` if not; both if in doubt. */
  | { op: "conditional"; of: Expr; pattern: Expr; fitting: Expr; otherwise: Expr }
  /** `of`, given that the function `guard` accepted it. */
  | { op: "guarded"; of: Expr; guard: Expr }
  /** One signature for each overload. */
  | { op: "function"; signatures: Signature[] }
  /** A type that no lookup by name finds: anonymous, or local to a function. */
  | { op: "shape"; declaration: Declaration }
  /** `first` is the first item that is known to the tree. */
  | { op: "tuple" | "union" | "intersection" | "first"; items: Expr[] };

/**
 * A name among the `LINKED` declarations of the file and of all that it includes. Those are named in full, as
 * `geo.area`, and each scope is a prefix such as `geo.`. The first of `scopes` that has the name hides the rest; the
 * last is searched together with `opened`.
 */
export interface Included {
  op: "included";
  name: string;
  scopes: string[];
  opened?: string[];
  space?: Space;
}

/** The `module` of every top-level declaration in a language that has `ResolutionRules.linking`. */
export const LINKED = "@linked";

/** Matched by name. The one named `this` stands for the receiver. */
export interface TypeParameter {
  op: "typeParameter";
  name: string;
  bound?: Expr;
  /** Taken when no argument is given. */
  fallback?: Expr;
}

/** Calling a class constructs it. */
export interface Call {
  op: "call";
  callee: Expr;
  args: Expr[];
  /** The names of the last arguments. */
  keywords?: string[];
  typeArgs?: Expr[];
  /** The type wanted of the result, for the type parameters that the arguments leave open. */
  expected?: Expr;
  constructs?: boolean;
}

/** What `of` names, narrowed to the overloads that the arguments fit best. For a class, that is among its constructors. */
export interface Applied extends Pick<Call, "args" | "keywords"> {
  op: "applied";
  of: Expr;
  name: string;
  /** How many type arguments are written, if any are. */
  typeArity?: number;
  /** For a member that may be one of `EXTENSIONS`: the namespaces around the call, innermost first. */
  scopes?: Expr[];
  /** With the role `overrides`: the method's own. */
  signature?: Signature;
}

export interface Parameter {
  op: "input";
  name: string;
  /** Of one argument, if variadic. */
  type: Expr;
  /** The type as written. */
  text?: string;
  optional?: boolean;
  variadic?: boolean;
  keywordOnly?: boolean;
}

export interface Signature {
  op: "signature";
  /** Without the receiver. */
  parameters: Parameter[];
  /** Declared or inferred; a tuple for several results. */
  result: Expr;
  resultTexts?: string[];
  /** The type that it gives `this`, where a function may declare one. */
  receiver?: Expr;
  typeParameters?: TypeParameter[];
  /** What a true result proves of the first argument. */
  proves?: Expr;
  /** Two methods with different fingerprints cannot stand in for each other. */
  fingerprint?: string;
}

/**
 * Declarations of one name in one scope merge. Those that have members (`class`, `interface`, `namespace`, `part`)
 * form one type, and a `part` adds to it without being a target itself: a method declared away from its type.
 */
export type DeclarationKind = "function" | "variable" | "class" | "interface" | "namespace" | "part" | "type" | "alias";

export interface Declaration {
  op: "declaration";
  kind: DeclarationKind;
  name: string;
  /** Its qualified name in the outline. Uses of a member that has none count toward what holds it. */
  symbol?: string;
  /**
   * What a function or variable evaluates to, what an alias or a `type` stands for, or what a class is made of
   * (`type Names []string`).
   */
  value?: Expr;
  /** `file`: not to other files. `importers`: not to its own file. `module`: a method that only its module can match. */
  visibility?: "file" | "importers" | "module";
  members?: Declaration[];
  /** Superclasses, interfaces, mixins and embedded types, as instances, in lookup order. */
  bases?: Expr[];
  typeParameters?: TypeParameter[];
  static?: boolean;
  /** An alias that chose its own name, so that it does not follow when its target is renamed. */
  renames?: boolean;
  /** A member that is only assigned to. One of that name in a base is the real one. */
  weak?: boolean;
  /** Gives way to a namesake that does not: one in the same type, or one that another wildcard import brings. */
  yields?: boolean;
  /** A method that nothing overrides. */
  final?: boolean;
  /** One of several declarations that are all the same type. */
  partial?: boolean;
  /** For a top-level declaration: the module that it is in by the file's own word, wherever the file lies. */
  module?: string;
  /** It only announces what is defined elsewhere, as a prototype does. */
  announces?: boolean;
  /** A method that can be overridden, in a language that has `ResolutionRules.linking`. */
  virtual?: boolean;
}

/** Members that stand for syntax. No identifier can be spelled like them. */
export const HOOKS = {
  /** What a loop over it yields. */
  element: "@element",
  index: "@index",
  key: "@key",
  awaited: "@awaited",
  call: "@call",
  construct: "@new",
  /** Any member that is not declared. A type that has this hook lacks none. */
  anyMember: "@any",
  /** A value whose members the class or namespace itself has too. */
  lender: "@lender",
  /** On a library type that nothing derives from: a tuple of those that it converts to, nearest first. */
  widens: "@widens",
} as const;

/** The name of the aliases for imports that bind whatever name their module gives as its `package`. */
export const UNNAMED_IMPORT = "@import";

/** The module of extension methods. The `bases` of each are the namespace and the class that bring it into view. */
export const EXTENSIONS = "@extensions";

/** The module and the name of declarations whose `bases` are opened in every file of their project. */
export const PROJECT_OPENS = "@opens";

/** What holds for a whole file. A change to it is costly: whatever used any of the file's names is resolved again. */
export interface Header {
  op: "header";
  /** The package that the file says it is in. */
  package?: string;
  /** When the file is built, in the language's own terms. */
  condition?: string;
  /** Modules or types whose members the file may use bare: wildcard imports, includes, enclosing namespaces. */
  opens: Expr[];
  /** Those whose members it passes on as its own. */
  reexports: Expr[];
}

/**
 * An edge's kind, or a question that a declaration asks about itself. `overrides` takes the `member` expression of a
 * method, and `satisfies` an instance of a type.
 */
export type Role = Exclude<EdgeKind, "contains"> | "overrides" | "satisfies";

/** The uses that one place makes of one expression. */
export interface Reference {
  op: "reference";
  role: Role;
  expr: Expr;
  /** Counted from the place's first line. */
  lines: number[];
  /** The number of arguments, where that picks among overloads that are symbols of their own. */
  arity?: number;
}

export const UNKNOWN: Expr = { op: "unknown" };
export const NOTHING: Expr = { op: "nothing" };
export const PLAIN: Expr = { op: "plain" };
