// Finds names in a language whose files include one another as text. All its declarations are filed under one module
// and filtered by what the asking file includes, so a lookup costs one key however many headers there are.
import { remember, unique } from "../../model/collections.ts";
import { type Included, LINKED } from "../../syntax/facts/form.ts";
import { foldersAbove } from "../../syntax/facts/paths.ts";
import { entryOf } from "../../syntax/facts/stored.ts";
import type { Table } from "./memo.ts";
import { importOf, isIn, meaningOfParts } from "./names.ts";
import type { Session } from "./session.ts";
import type { SourceFile } from "./source-file.ts";
import { type Meaning, MISSING, outside, type Part, PLAIN_VALUE } from "./values.ts";

interface Unit {
  /** A file, and all that it includes at any depth. */
  files: ReadonlySet<SourceFile | undefined>;
  opened: readonly string[];
}

const units = new WeakMap<Session, Table<SourceFile, Unit>>();

function unitOf(session: Session, start: SourceFile): Unit {
  const table = units.get(session) ?? new Map();
  units.set(session, table);
  return session.memo.ask<SourceFile, Unit>(table, start, { files: new Set(), opened: [] }, () => {
    const files = new Set(session.filesOf(start.path));
    for (const file of files) {
      const modules = file.header.reexports.flatMap((expr) =>
        expr.op === "module" ? (importOf(session, expr.specifier, file).module ?? []) : [],
      );
      session.prefetch(modules);
      for (const included of modules.flatMap((module) => session.filesOf(module))) files.add(included);
    }
    const opens = [...files].filter((file) => file !== start).flatMap(({ header }) => header.opens);
    return { files, opened: unique(opens.flatMap((expr) => (expr.op === "name" ? expr.name : []))) };
  });
}

export function includes(session: Session, file: SourceFile | undefined, other: SourceFile | undefined): boolean {
  return file !== undefined && (file === other || unitOf(session, file).files.has(other));
}

/** The scopes that a file's includes open in it. */
export function openedIn(session: Session, file: SourceFile | undefined): readonly string[] {
  return file ? unitOf(session, file).opened : [];
}

export function fingerprintOf({ declaration: { value } }: Part): string | undefined {
  return value?.op === "function" ? value.signatures[0]?.fingerprint : undefined;
}

export function preferred(parts: readonly Part[], isBetter: (part: Part) => boolean): readonly Part[] {
  const better = parts.length > 1 ? parts.filter(isBetter) : parts;
  return better.length > 0 ? better : parts;
}

/**
 * Of the definitions that a linker might take, those in the user's program. No build is read, so this goes by who
 * includes the announcing file, and then by the nearest folder of the user's that holds one.
 */
export function inProgramOf(
  session: Session,
  all: readonly Part[],
  user: SourceFile,
  announcer = user,
): readonly Part[] {
  const possible = all.filter(({ context: { file } }) => file && session.rules.canSee?.(user, file) !== false);
  const own = preferred(possible, ({ context }) => includes(session, user, context.file));
  const aware = preferred(own, ({ context }) => includes(session, context.file, announcer));
  const isBelow = ({ context }: Part, folder: string): boolean => context.file?.path.startsWith(`${folder}/`) === true;
  const nearest = foldersAbove(user.path).find((folder) => aware.some((part) => isBelow(part, folder)));
  return nearest === undefined ? aware : aware.filter((part) => isBelow(part, nearest));
}

/** One part for each thing: a function's first prototype, which has the default arguments, and a type's definition. */
function representatives(session: Session, parts: readonly Part[], file: SourceFile): Part[] {
  const prototypes = new Map<string, Part>();
  const keyOf = (part: Part): string => `${part.declaration.kind} ${part.declaration.name} ${fingerprintOf(part)}`;
  for (const part of parts) if (part.declaration.announces) remember(prototypes, keyOf(part), () => part);
  return unique(
    parts.flatMap((part) => {
      const { kind, name, announces } = part.declaration;
      if (kind !== "class") return prototypes.get(keyOf(part)) ?? part;
      if (!announces) return part;
      const defined = session
        .declaredIn(LINKED, name)
        .filter(({ declaration }) => declaration.kind === "class" && !declaration.announces);
      const found = inProgramOf(session, defined, file, part.context.file);
      return found.length > 0 ? found : part;
    }),
  );
}

/** What a name may mean although the file includes no declaration of it, as a header relies on its includers for. */
function unseen(session: Session, parts: readonly Part[], file: SourceFile): readonly Part[] {
  const isHeader = (own: SourceFile | undefined): boolean => session.rules.linking?.isHeader(own?.path ?? "") === true;
  const possible = parts.filter(({ declaration: { kind, visibility, announces }, context }) => {
    if (kind === "function" && visibility !== "module") return !announces;
    return isHeader(file) && (isHeader(context.file) || includes(session, context.file, file));
  });
  return inProgramOf(session, possible, file);
}

export function includedMeaning(session: Session, expr: Included, file: SourceFile): Meaning {
  const { name, scopes, opened = [], space } = expr;
  return session.memo.ask(file.names[space ?? "either"], `${name} ${scopes} ${opened}`, MISSING, () => {
    const unit = unitOf(session, file);
    const last = scopes.at(-1) ?? "";
    const outermost = unique([last, ...opened, ...unit.opened.map((scope) => scope + last)]);
    const tiers = [...scopes.slice(0, -1).map((scope) => [scope]), outermost];
    session.catalog.prefetchTags(tiers.flat().map((scope) => entryOf(scope + name, LINKED)));
    const declared = tiers.map((tier) =>
      tier.flatMap((scope) => session.declaredIn(LINKED, scope + name)).filter((part) => isIn(part.declaration, space)),
    );
    // A function hides a struct of its name, and an alias must not be taken for what it renames.
    const meaningIn = (parts: readonly Part[]): Meaning => {
      const meant = space === "type" ? parts : preferred(parts, ({ declaration }) => declaration.kind !== "class");
      return meaningOfParts(session, representatives(session, meant, file), space);
    };
    for (const parts of declared) {
      const seen = parts.filter(({ context }) => unit.files.has(context.file));
      if (seen.length > 0) return meaningIn(seen);
    }
    if (session.rules.builtins.has(name)) return outside(PLAIN_VALUE);
    const guess = declared.map((parts) => unseen(session, parts, file)).find(({ length }) => length > 0);
    return guess ? { ...meaningIn(guess), doubtful: true } : MISSING;
  });
}
