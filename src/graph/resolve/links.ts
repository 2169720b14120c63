// From one reference to the places that it leads to.
import type { EdgeKind, Place } from "../../model/code.ts";
import type { Expr, Role } from "../../syntax/facts/form.ts";
import { isInterface } from "./ancestry.ts";
import { constructorOf, takes } from "./calls.ts";
import { evaluate, meaningOf } from "./evaluate.ts";
import { tiesOf, withCounterparts } from "./linking.ts";
import { bestConstructors, matcherOf } from "./overloads.ts";
import { contractsOf, type Inherited, overriddenBy } from "./overrides.ts";
import type { Session } from "./session.ts";
import type { Context, SourceFile } from "./source-file.ts";
import { type Meaning, type Part, placeOf, UNKNOWN_MEANING } from "./values.ts";

export interface Link {
  to: Place;
  kind: EdgeKind;
  exact: boolean;
  dispatches: boolean;
  /** The name is not `to`'s own, but that of something in it that is no symbol. */
  viaField: boolean;
}

export interface Outcome {
  meaning: Meaning;
  /** What the name itself stands for comes first. */
  links: Link[];
}

export interface Question {
  role: Role;
  expr: Expr;
  arity?: number;
}

export const NO_OUTCOME: Outcome = { meaning: UNKNOWN_MEANING, links: [] };

function preferring(parts: readonly Part[], isBetter: (part: Part) => boolean): readonly Part[] {
  const better = parts.length > 1 ? parts.filter(isBetter) : parts;
  return better.length > 0 ? better : parts;
}

/** Narrows the declarations of one name down to those that this use can mean. */
function choose(
  session: Session,
  targets: readonly Part[],
  file: SourceFile,
  { role, arity }: Question,
): readonly Part[] {
  if (targets.length <= 1) return targets;
  const { canSee } = session.rules;
  let parts = role === "imports" ? targets : preferring(targets, ({ declaration }) => declaration.kind !== "namespace");
  if (canSee) {
    parts = preferring(parts, ({ context }) => context.file === file);
    parts = preferring(parts, ({ context }) => !context.file || canSee(file, context.file));
  }
  if (arity === undefined) return parts;
  return preferring(
    parts,
    ({ declaration: { value } }) => value?.op === "function" && value.signatures.some((each) => takes(each, arity)),
  );
}

/** Whether the parts are rivals for the name, and not pieces of one thing such as a type and its namesake value. */
function areRivals(parts: readonly Part[]): boolean {
  const [first] = parts;
  if (parts.every(({ declaration }) => declaration.partial)) return false;
  return parts.some(
    (part) =>
      (part.declaration.symbol !== first?.declaration.symbol || part.context !== first?.context) &&
      (part.context !== first?.context ||
        part.owner?.declaration !== first.owner?.declaration ||
        (part.declaration.kind === first.declaration.kind && ["function", "class"].includes(part.declaration.kind))),
  );
}

function kindFor(role: EdgeKind, { declaration }: Part): EdgeKind {
  if (role === "imports") return role;
  if (declaration.symbol === undefined) return "references";
  const isOnlyType = declaration.kind === "interface" || declaration.kind === "type";
  return isOnlyType && (role === "calls" || role === "references") ? "uses_type" : role;
}

/** An inherited constructor is only referred to: the call names another class than the one that declares it. */
function constructorLinks(
  session: Session,
  meaning: Meaning,
  file: SourceFile,
  question: Question,
  context: Context,
  isCertain: boolean,
): Link[] {
  if (!meaning.targets.some(({ declaration }) => declaration.kind === "class")) return [];
  const value = meaning.value();
  const made = value.kind === "parameter" ? value.bound : value;
  const found = made.kind === "class" && !isInterface(made.type) ? constructorOf(session, made.type) : undefined;
  const { expr } = question;
  const all = found?.parts ?? [];
  const parts =
    expr.op === "applied" ? bestConstructors(session, all, expr, context) : choose(session, all, file, question);
  const exact = isCertain && (expr.op !== "applied" || parts.length === 1);
  return parts.flatMap((part) => {
    const to = part.declaration.symbol === undefined ? undefined : placeOf(part);
    const kind = found?.inherited ? "references" : "calls";
    return to ? withCounterparts(session, part, file, { to, kind, exact, dispatches: false, viaField: false }) : [];
  });
}

function inheritedLinks(session: Session, { role, expr: asked }: Question, context: Context): Link[] {
  const expr = asked.op === "applied" ? asked.of : asked;
  const self = evaluate(session, expr.op === "member" ? expr.of : expr, context);
  const owner = self.kind === "parameter" ? self.bound : self;
  if (owner.kind !== "instance") return [];
  const matches = asked.op === "applied" ? matcherOf(session, owner.type, asked, context) : undefined;
  const inherited =
    role === "overrides" && expr.op === "member"
      ? overriddenBy(session, owner.type, expr.name, matches)
      : contractsOf(session, owner.type).map(
          ({ type, exact }): Inherited => ({ target: type.parts[0], kind: "implements", exact }),
        );
  return inherited.flatMap(({ target, kind, exact }) => {
    const to = placeOf(target);
    return to ? { to, kind, exact, dispatches: false, viaField: false } : [];
  });
}

export function follow(session: Session, question: Question, context: Context): Outcome {
  const { role, expr } = question;
  const { file } = context;
  if (!file) return NO_OUTCOME;
  if (role === "satisfies" && expr.op === "shape")
    return { meaning: UNKNOWN_MEANING, links: tiesOf(session, expr.declaration, file) };
  if (role === "overrides" || role === "satisfies")
    return { meaning: UNKNOWN_MEANING, links: inheritedLinks(session, question, context) };
  const meaning = meaningOf(session, expr, context);
  const parts = choose(session, meaning.targets, file, question);
  const exact = !meaning.doubtful && !areRivals(parts);
  const isOptIn = ({ context: own }: Part): boolean =>
    own.file !== undefined && session.rules.isOptIn?.(own.file) === true;
  const ordinary = role === "calls" ? preferring(parts, (part) => !isOptIn(part)) : parts;
  const links: Link[] = [];
  for (const part of parts) {
    const kind = ordinary.includes(part) ? kindFor(role, part) : "references";
    const to = placeOf(part);
    const viaField = part.declaration.symbol === undefined;
    const dispatches = !viaField && meaning.dispatches === true;
    if (to) links.push(...withCounterparts(session, part, file, { to, kind, exact, dispatches, viaField }));
  }
  if (role === "calls" || role === "renders")
    links.push(...constructorLinks(session, meaning, file, question, context, exact));
  const lead = role === "imports" && meaning.module !== undefined ? session.leadOf(meaning.module) : undefined;
  if (lead !== undefined)
    links.push({ to: { path: lead, name: "" }, kind: "imports", exact, dispatches: false, viaField: false });
  return { meaning, links };
}
