// A type's members, and the order in which its bases are searched.
import { groupBy } from "../../model/collections.ts";
import type { TypeParameter } from "../../syntax/facts/form.ts";
import { partTag } from "../../syntax/facts/stored.ts";
import { evaluate } from "./evaluate.ts";
import { substitute } from "./generics.ts";
import { nameKey } from "./keys.ts";
import type { Session } from "./session.ts";
import {
  type Bindings,
  type Instance,
  type NamedType,
  NO_BINDINGS,
  type Part,
  sameType,
  type Value,
} from "./values.ts";

export interface Ancestor {
  type: NamedType;
  /** Its type arguments, in terms of the type parameters of the type whose ancestor it is. */
  bindings: Bindings;
  members: ReadonlyMap<string, Part[]>;
  depth: number;
  /** A base that cannot be seen into comes before it, and may have any of its members. */
  mayBeHidden?: boolean;
}

export interface Ancestry {
  /** The type itself, then its bases in lookup order. */
  line: readonly Ancestor[];
  bases: readonly Instance[];
  /** Modules whose members it has too, as `{ ...module }` does. */
  modules: readonly Value[];
  /** What is known of a member that none of them has. */
  otherwise: "missing" | "external" | "unknown";
  /** The methods of the whole line by name, once something has needed them. */
  methods?: ReadonlyMap<string, Part>;
}

const MOST_MODULES = 64;

const NO_ANCESTRY: Ancestry = { line: [], bases: [], modules: [], otherwise: "unknown" };

export function typeParametersOf({ parts }: NamedType): readonly TypeParameter[] {
  return parts.find(({ declaration }) => declaration.typeParameters)?.declaration.typeParameters ?? [];
}

export function isInterface({ parts }: NamedType): boolean {
  return (
    parts.some(({ declaration }) => declaration.kind === "interface") &&
    !parts.some(({ declaration }) => declaration.kind === "class")
  );
}

function distantParts(session: Session, type: NamedType): Part[] {
  const [{ declaration }] = type.parts;
  if (!session.rules.distantParts || declaration.name === "") return [];
  return session.tagged(partTag(declaration.name)).flatMap(({ file, entry }) => {
    session.memo.note(nameKey(session.rules.moduleOf(file), entry));
    return file.partsAt(entry).filter((part) => {
      const extended = part.declaration.value && evaluate(session, part.declaration.value, part.context);
      return extended?.kind === "class" && sameType(extended.type, type);
    });
  });
}

export function membersOf(parts: readonly Part[]): Map<string, Part[]> {
  const whole = parts.find(({ declaration }) => declaration.kind !== "part");
  const members = parts.flatMap((part) => {
    const owner = part.declaration.kind === "part" ? whole : part;
    return (part.declaration.members ?? []).map((declaration) => ({ declaration, context: part.context, owner }));
  });
  return groupBy(members, ({ declaration }) => declaration.name);
}

function flatten(base: Value): readonly Value[] {
  if (base.kind === "parameter") return flatten(base.bound);
  return base.kind === "intersection" || base.kind === "union" ? base.items.flatMap(flatten) : [base];
}

export function ancestryOf(session: Session, type: NamedType): Ancestry {
  return session.memo.ask(type.parts[0].context.ancestries, type, NO_ANCESTRY, () => {
    const parts = [...type.parts, ...distantParts(session, type)];
    const declared = parts.flatMap(({ declaration, context }) =>
      (declaration.bases ?? []).flatMap((base) => flatten(evaluate(session, base, context))),
    );
    const bases = declared.filter((base) => base.kind === "instance");
    const above = bases.map((base) => ancestryOf(session, base.type));
    const firstOpaque =
      session.rules.baseOrder === "linear"
        ? declared.findIndex(({ kind }) => kind === "external" || kind === "unknown")
        : -1;
    const inherited = bases.flatMap((base, at) =>
      (above[at]?.line ?? []).map((ancestor) => ({
        ...ancestor,
        bindings: inTermsOf(ancestor, base.bindings),
        depth: ancestor.depth + 1,
        mayBeHidden: ancestor.mayBeHidden || (firstOpaque >= 0 && declared.indexOf(base) > firstOpaque),
      })),
    );
    const gaps = new Set<string>([...declared.map(({ kind }) => kind), ...above.map(({ otherwise }) => otherwise)]);
    const isOutside = gaps.has("external") || gaps.has("plain") || !type.parts[0].context.file;
    return {
      line: [
        {
          type,
          bindings: NO_BINDINGS,
          members: parts.length > type.parts.length ? membersOf(parts) : type.members(),
          depth: 0,
        },
        ...ordered(session, inherited),
      ],
      bases,
      modules: [...declared.filter(({ kind }) => kind === "module"), ...above.flatMap(({ modules }) => modules)].slice(
        0,
        MOST_MODULES,
      ),
      otherwise: gaps.has("unknown") ? "unknown" : isOutside ? "external" : "missing",
    };
  });
}

/** An ancestor's type arguments, given those of the type whose ancestor it is. */
export function inTermsOf(ancestor: Ancestor, bindings: Bindings): Bindings {
  if (ancestor.depth === 0) return bindings;
  if (bindings.size === 0 || ancestor.bindings.size === 0) return ancestor.bindings;
  return new Map([...ancestor.bindings].map(([name, value]) => [name, substitute(value, bindings)]));
}

/** Keeping the last of each repeat puts a shared base after all that derive from it, as C3 does for sound hierarchies. */
function ordered({ rules }: Session, inherited: readonly Ancestor[]): Ancestor[] {
  const isLinear = rules.baseOrder === "linear";
  const preferred = isLinear ? inherited.toReversed() : inherited.toSorted((left, right) => left.depth - right.depth);
  const kept = [...groupBy(preferred, ({ type }) => type.parts[0].declaration).values()].map(
    (same) => same[0] as Ancestor,
  );
  return isLinear ? kept.reverse() : kept;
}
