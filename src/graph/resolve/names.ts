// Finds what a name means in a file or a module.

import { once } from "../../model/collections.ts";
import { type Declaration, PROJECT_OPENS, type Space, UNNAMED_IMPORT } from "../../syntax/facts/form.ts";
import { membersOf } from "./ancestry.ts";
import { evaluate, meaningOf } from "./evaluate.ts";
import { nameKey } from "./keys.ts";
import { memberOf } from "./members.ts";
import type { Session } from "./session.ts";
import type { SourceFile } from "./source-file.ts";
import {
  EXTERNAL_VALUE,
  eitherOf,
  intersection,
  isFirm,
  likelier,
  type Meaning,
  MISSING,
  type NamedType,
  outside,
  type Part,
  PLAIN_VALUE,
  UNKNOWN_MEANING,
  UNKNOWN_VALUE,
  union,
  type Value,
} from "./values.ts";

function hasMembers({ kind }: Declaration): boolean {
  return kind === "class" || kind === "interface" || kind === "namespace" || kind === "part";
}

export function isIn({ kind }: Declaration, space: Space | undefined): boolean {
  if (space === "type") return kind !== "function" && kind !== "variable";
  return space === undefined || (kind !== "interface" && kind !== "type");
}

/** The same object for the same parts, so that what is worked out about a type is kept. */
function typeOf(parts: NamedType["parts"]): NamedType {
  const [first] = parts;
  first.types ??= [];
  let type = first.types.find(
    (known) => known.parts.length === parts.length && known.parts.every((part, at) => part === parts[at]),
  );
  if (!type) {
    type = { parts, members: once(() => membersOf(parts)) };
    first.types.push(type);
  }
  return type;
}

function externalMeaning({ rules }: Session): Meaning {
  return outside(rules.externalsArePlain ? PLAIN_VALUE : EXTERNAL_VALUE);
}

function valueOfParts(session: Session, targets: readonly Part[], all: readonly Part[]): Value {
  const values = targets
    .filter(({ declaration }) => !hasMembers(declaration))
    .map((part): Value => {
      const { kind, value } = part.declaration;
      if (kind === "type") return { kind: "typeAlias", part };
      return value ? evaluate(session, value, part.context) : UNKNOWN_VALUE;
    });
  const isType =
    targets.length > values.length ||
    (values[0]?.kind === "function" && all.some(({ declaration }) => declaration.kind === "part"));
  const [first, ...others] = isType ? all.filter((part) => hasMembers(part.declaration)) : [];
  if (!first) return overloaded(values);
  const type: Value = { kind: "class", type: typeOf([first, ...others]) };
  if (values.length === 0 || first.declaration.kind === "part") return type;
  return first.declaration.kind === "namespace" ? intersection([union(values), type]) : union([type, ...values]);
}

/** Functions of one name that are declared together are one function, so that a call picks among them. */
function overloaded(values: readonly Value[]): Value {
  const [first] = values;
  if (values.length === 1 || first?.kind !== "function") return union(values);
  const together = values.flatMap((value) =>
    value.kind === "function" && value.context === first.context ? value : [],
  );
  if (together.length < values.length) return union(values);
  return { ...first, signatures: together.flatMap(({ signatures }) => signatures) };
}

/** What declarations of one name in one scope mean together, with aliases followed. */
export function meaningOfParts(session: Session, parts: readonly Part[], space: Space | undefined): Meaning {
  const targets = parts.filter(
    ({ declaration: own }) => own.kind !== "alias" && own.kind !== "part" && isIn(own, space),
  );
  const meanings: Meaning[] = [];
  if (targets.length > 0) {
    const value = (): Value => valueOfParts(session, targets, parts);
    meanings.push(
      targets[0]?.context.file ? { status: "resolved", targets, value } : { status: "external", targets: [], value },
    );
  }
  for (const { declaration, context } of parts) {
    if (declaration.kind !== "alias" || !declaration.value) continue;
    const meaning = meaningOf(session, declaration.value, context, space);
    if (meaning.status === "external" && targets.length > 0) meanings.push(UNKNOWN_MEANING);
    else meanings.push(declaration.renames ? { ...meaning, renamed: true } : meaning);
  }
  return eitherOf(meanings);
}

function moduleMeaning(module: string): Meaning {
  const value: Value = { kind: "module", module };
  return { status: "resolved", targets: [], module, value: () => value };
}

export function importOf(session: Session, specifier: string, file: SourceFile): Meaning {
  return session.memo.ask(session.specifiers, `${file.path}\0${specifier}`, UNKNOWN_MEANING, () => {
    const target = session.imports.resolveImport(specifier, file.path);
    if (target === "external") return externalMeaning(session);
    return target === "missing" ? MISSING : moduleMeaning(target.module);
  });
}

/** What a bare name means in a file. */
export function lookUp(session: Session, file: SourceFile, name: string, space: Space | undefined): Meaning {
  return session.memo.ask(file.names[space ?? "either"], name, MISSING, () => {
    const parts = visibleParts(session, file, name);
    if (parts.some(({ declaration }) => isIn(declaration, space))) return meaningOfParts(session, parts, space);
    const opened = throughWildcards(session, file, name, space);
    if (opened.status === "resolved") return opened;
    const library = session.library().get(name);
    if (library) return meaningOfParts(session, library, undefined);
    if (session.rules.builtins.has(name)) return externalMeaning(session);
    const { globalModule } = session.rules;
    const global = globalModule === undefined ? MISSING : exportOf(session, globalModule, name, space);
    return global.status === "missing" ? (unnamedImport(session, file, name) ?? opened) : global;
  });
}

/** A name that the file keeps to itself is noted under the file, so that its module's other files never depend on it. */
function visibleParts(session: Session, file: SourceFile, name: string): Part[] {
  const module = session.rules.moduleOf(file);
  const own = file.partsAt(name).filter(({ declaration }) => declaration.visibility !== "importers");
  if (module === file.path || own.some(({ declaration }) => declaration.visibility === "file")) {
    session.memo.note(nameKey(file.path, name));
    return own;
  }
  return session.declaredIn(module, name).filter(({ declaration }) => declaration.visibility !== "importers");
}

/** The modules and types whose members a file may use bare. Lazy, so that a lookup depends on no more than it needs. */
export function* openedBy(session: Session, file: SourceFile): Generator<Value> {
  for (const opened of file.header.opens) yield evaluate(session, opened, file.context);
  const project = session.imports.projectOf?.(file.path);
  if (!project) return;
  for (const { declaration, context } of session.declaredIn(PROJECT_OPENS, PROJECT_OPENS)) {
    if (session.imports.projectOf?.(context.file?.path ?? "").folder !== project.folder) continue;
    for (const opened of declaration.bases ?? []) yield evaluate(session, opened, context);
  }
  for (const specifier of project.opens) yield importOf(session, specifier, file).value();
}

function throughWildcards(session: Session, file: SourceFile, name: string, space: Space | undefined): Meaning {
  if (session.rules.passesWildcard?.(name) === false) return MISSING;
  let otherwise = MISSING;
  for (const opened of openedBy(session, file)) {
    const meaning = memberOf(session, opened, name, space);
    if (isFirm(meaning)) return meaning;
    otherwise = likelier(otherwise, meaning);
  }
  return otherwise;
}

function unnamedImport(session: Session, file: SourceFile, name: string): Meaning | undefined {
  const isNamed = ({ module }: Meaning): boolean =>
    module !== undefined && session.filesOf(module).some(({ header }) => header.package === name);
  session.memo.note(nameKey(file.path, UNNAMED_IMPORT));
  return file
    .partsAt(UNNAMED_IMPORT)
    .map((part) => meaningOfParts(session, [part], undefined))
    .find(isNamed);
}

/** What importers of a module get for a name. */
export function exportOf(session: Session, module: string, name: string, space: Space | undefined): Meaning {
  const submodule = (): Meaning | undefined => {
    const found = session.imports.submodule?.(module, name);
    return found === undefined ? undefined : moduleMeaning(found);
  };
  const meaning = session.memo.ask(session.exports, `${space} ${module}\0${name}`, MISSING, () => {
    const parts = session.declaredIn(module, name);
    if (parts.length > 0) return meaningOfParts(session, parts, space);
    return submodule() ?? reexported(session, module, name, space);
  });
  // A package that imports its own submodule asks itself for the name that it is about to bind.
  return meaning.status === "missing" || meaning.status === "unknown" ? (submodule() ?? meaning) : meaning;
}

/** Walks the re-exports breadth first, without recursion, since they may be circular or very long. */
function reexported(session: Session, start: string, name: string, space: Space | undefined): Meaning {
  if (session.rules.passesWildcard?.(name) === false) return MISSING;
  let otherwise = MISSING;
  const modules = new Set([start]);
  for (const module of modules) {
    const sources = session
      .filesOf(module)
      .flatMap(({ header, context }) => header.reexports.map((expr) => evaluate(session, expr, context)));
    session.prefetch(sources.flatMap((source) => (source.kind === "module" ? source.module : [])));
    for (const source of sources) {
      if (source.kind === "module" && modules.has(source.module)) continue;
      if (source.kind === "module") modules.add(source.module);
      const meaning =
        source.kind === "module"
          ? meaningOfParts(session, session.declaredIn(source.module, name), space)
          : memberOf(session, source, name, space);
      if (isFirm(meaning)) return meaning;
      otherwise = likelier(otherwise, meaning);
    }
  }
  return otherwise;
}
