// Ties a prototype to its definition, as a linker would, and a method to the virtual one that it overrides.
import type { EdgeKind } from "../../model/code.ts";
import { type Declaration, LINKED } from "../../syntax/facts/form.ts";
import { ancestryOf } from "./ancestry.ts";
import { evaluate } from "./evaluate.ts";
import { fingerprintOf, includes, inProgramOf, openedIn, preferred } from "./includes.ts";
import type { Link } from "./links.ts";
import type { Session } from "./session.ts";
import type { SourceFile } from "./source-file.ts";
import { type Part, placeOf } from "./values.ts";

interface Counterpart {
  part: Part;
  exact: boolean;
}

function fullNameOf({ declaration, owner }: Part): string {
  return owner ? `${fullNameOf(owner)}.${declaration.name}` : declaration.name;
}

function parameterCountOf({ declaration: { value } }: Part): number | undefined {
  return value?.op === "function" ? value.signatures[0]?.parameters.length : undefined;
}

/** The overloads that are `part`. One type may be spelled in two ways, so those that no sibling claims may be it too. */
function matching(part: Part, candidates: readonly Part[], siblings: readonly Part[]): readonly Part[] {
  const own = fingerprintOf(part);
  const same = candidates.filter((each) => own === undefined || (fingerprintOf(each) ?? own) === own);
  if (same.length > 0) return same;
  const claimed = new Set(siblings.map(fingerprintOf));
  return candidates.filter(
    (each) => !claimed.has(fingerprintOf(each)) && parameterCountOf(each) === parameterCountOf(part),
  );
}

/** Where a header has opened `ui`, the definition `Window.draw` is that of `ui.Window.draw`. */
function namesakesOf(session: Session, part: Part): Part[] {
  const name = fullNameOf(part);
  const words = name.split(".");
  const shorter = words.slice(2).flatMap((_, at) => {
    const rest = words.slice(at + 1).join(".");
    const opens = ({ context }: Part): boolean => openedIn(session, context.file).includes(name.slice(0, -rest.length));
    return session.declaredIn(LINKED, rest).filter((each) => !each.declaration.announces && opens(each));
  });
  const scopes = words.length > 1 && !part.declaration.announces ? openedIn(session, part.context.file) : [];
  return [...["", ...scopes].flatMap((scope) => session.declaredIn(LINKED, scope + name)), ...shorter];
}

/** The other declarations of the thing that `part` declares, as `user` has them. */
function counterpartsOf(session: Session, part: Part, user: SourceFile): Counterpart[] {
  const { kind, symbol, announces, visibility } = part.declaration;
  const home = part.context.file;
  const all = namesakesOf(session, part).filter(
    ({ declaration }) => declaration.kind === kind && declaration.symbol !== undefined,
  );
  const isOther = (each: Part): boolean => each.context.file !== home || each.declaration.symbol !== symbol;
  const isSeen = ({ context }: Part): boolean => context.file === home || includes(session, user, context.file);
  const prototypes = all.filter((each) => each.declaration.announces && isSeen(each));
  const definitions = all.filter(({ declaration }) => !declaration.announces);
  const seen = matching(part, prototypes, definitions).filter(isOther);
  const found = seen.map((each) => ({ part: each, exact: true }));
  if (!announces) return found;
  const reachable = definitions.filter(
    (each) => isSeen(each) || (visibility !== "module" && each.declaration.visibility !== "module"),
  );
  const chosen = inProgramOf(session, matching(part, reachable, prototypes), user, home);
  const isSure = (each: Part): boolean =>
    chosen.length === 1 &&
    (isSeen(each) || [part, ...seen].some(({ context }) => includes(session, each.context.file, context.file)));
  return [...found, ...chosen.map((each) => ({ part: each, exact: isSure(each) }))];
}

/** `link` leads to `part`; the rest lead to its prototypes and its definition. */
export function withCounterparts(session: Session, part: Part, user: SourceFile, link: Link): Link[] {
  if (!session.rules.linking || link.viaField || (part.owner && !part.declaration.announces)) return [link];
  const others = counterpartsOf(session, part, user).flatMap(({ part: other, exact }) => {
    const to = placeOf(other);
    return to ? { ...link, to, exact: link.exact && exact } : [];
  });
  return [link, ...others];
}

/** For each base, the nearest method that `own` overrides. Once virtual, a method stays so without saying it. */
function overridden(session: Session, own: Part, { name, bases = [] }: Declaration): Part[] {
  const leaf = name.slice(name.lastIndexOf(".") + 1);
  return bases.flatMap((expr) => {
    const base = evaluate(session, expr, own.context);
    const found = (base.kind === "instance" ? ancestryOf(session, base.type).line : []).flatMap(({ members }) => {
      const methods = members.get(leaf)?.filter(({ declaration }) => declaration.kind === "function") ?? [];
      // A type parameter may stand for a type, but only a method that says that it overrides is trusted to mean so.
      return matching(own, methods, own.declaration.virtual ? [] : methods);
    });
    const isVirtual = found.some(({ declaration }) => declaration.virtual);
    return isVirtual ? preferred(found, ({ declaration }) => declaration.symbol !== undefined).slice(0, 1) : [];
  });
}

/** The edges that a declaration has without naming their targets. `marker` has its name, its symbol and its class's bases. */
export function tiesOf(session: Session, marker: Declaration, file: SourceFile): Link[] {
  const own = session
    .declaredIn(LINKED, marker.name)
    .find(({ declaration, context }) => context.file === file && declaration.symbol === marker.symbol);
  if (!own) return [];
  const linkTo = (part: Part, kind: EdgeKind, exact: boolean): Link[] => {
    const to = placeOf(part);
    return to ? [{ to, kind, exact, dispatches: false, viaField: false }] : [];
  };
  const { announces } = own.declaration;
  const isDefinedInClass = marker.bases !== undefined && !announces;
  return [
    ...(isDefinedInClass ? [] : counterpartsOf(session, own, file))
      .filter(({ part }) => !announces || !part.declaration.announces)
      .flatMap(({ part, exact }) => linkTo(part, announces ? "references" : "implements", exact)),
    ...overridden(session, own, marker).flatMap((part) => linkTo(part, "extends", true)),
  ];
}
