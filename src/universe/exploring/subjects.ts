// What a question is about: the symbols, files and folders that it names, or else what the diff changes.
import {
  isDependency,
  type Reliance,
  relianceOf,
  type Step,
  usersOf,
  withMembersOf,
} from "../../graph/blast-radius.ts";
import { symbolsNamed } from "../../graph/lookup.ts";
import { nameOf } from "../../graph/unresolved.ts";
import { addressOf, type Place } from "../../model/code.ts";
import { compareText, groupBy, unique } from "../../model/collections.ts";
import { CosmError } from "../../model/errors.ts";
import { isWithin } from "../../model/files.ts";
import type { IndexedSymbol } from "../../model/index-tables.ts";
import type { Document } from "../../syntax/document.ts";
import type { FileDifference } from "../difference.ts";
import { Code, type Position, placeOf } from "../position.ts";
import { findRevision } from "../refs.ts";
import type { RevisionFilter } from "../requests.ts";
import type { SubjectList } from "./answers.ts";

export interface SubjectRequest {
  /** With none, the changes on disk. */
  targets?: string[];
  /** The revision that those changes are counted from, instead of what is recorded. */
  from?: string;
  /** Instead of the changes on disk, all that the matching revisions wrote. */
  filter?: RevisionFilter;
}

export interface Subjects {
  symbols: IndexedSymbol[];
  /** Files whose code outside any symbol counts. */
  files: string[];
  removed: Place[];
  /** All of the above. */
  origins: Place[];
  /** The users on disk of any places, and of the removed ones those that they had. */
  step: Step;
}

/** What one argument names. A symbol comes first, so that a file called `build` does not hide a function. */
export async function findTarget(code: Code, query: string): Promise<IndexedSymbol | { paths: string[] }> {
  const { trees } = code.snapshot;
  if (query !== "" && (await symbolsNamed(await code.view(), query)).length > 0) return code.find(query);
  const folder = query.replace(/\/$/, "");
  if (folder === "" || (!(await trees.entry(code.tree, folder)) && (await trees.has(code.tree, folder))))
    return { paths: (await (await code.view()).paths()).filter((path) => isWithin(path, folder)) };
  return { paths: [(await code.findPlace(query)).path] };
}

/** A target as places: a symbol with its members, or files with their symbols. */
export async function placesOf(code: Code, query: string): Promise<{ address: string; places: Place[] }> {
  const target = await findTarget(code, query);
  const outer = "paths" in target ? target.paths.map(topLevelOf) : [target];
  const members: Place[] = await withMembersOf(await code.view(), outer);
  const address = outer.length === 1 && outer[0] ? addressOf(outer[0]) : query;
  return { address, places: "paths" in target ? members.concat(outer) : members };
}

export const topLevelOf = (path: string): Place => ({ path, name: "" });

const distinct = <One extends Place>(places: readonly One[]): One[] => [
  ...new Map(places.map((place) => [addressOf(place), place])).values(),
];

interface Found {
  present: Place[];
  removed: Place[];
}

/** A name that is no longer on disk may be that of something just removed, which is when its users matter most. */
async function named({ disk }: Position, before: Code, targets: readonly string[]): Promise<Found> {
  const placesIn = async (code: Code, query: string): Promise<Place[]> => {
    const target = await findTarget(code, query);
    if (!("paths" in target)) return [target];
    return [...target.paths.map(topLevelOf), ...(await (await code.view()).symbolsIn(target.paths))];
  };
  const present: Place[][] = [];
  const removed: Place[][] = [];
  for (const query of targets) {
    try {
      present.push(await placesIn(disk, query));
    } catch (error) {
      if (!(error instanceof CosmError) || error.code !== "not_found" || before.tree === disk.tree) throw error;
      removed.push(await placesIn(before, query).catch(() => Promise.reject(error)));
    }
  }
  return { present: present.flat(), removed: removed.flat() };
}

async function written(position: Position, filter: RevisionFilter): Promise<Found> {
  const { impactOfChanges } = await import("../history/lineage.ts");
  const { symbols } = await impactOfChanges(position, { filter, depth: 0 }, 0);
  return { present: symbols.map(({ path, qualified_name: name }) => ({ path, name })), removed: [] };
}

async function changed({ disk }: Position, before: Code): Promise<Found> {
  const { compare, isBySymbol } = await import("../difference.ts");
  const { files, symbols } = await compare(before, disk.tree);
  const real = symbols.filter(({ op, layoutOnly }) => op !== "renumbered" && !(op === "modified" && layoutOnly));
  const outside = changedOutsideSymbols(files);
  const whole = files.filter((file) => !isBySymbol(file) || (!file.documents.before && !file.documents.after));
  const touched = unique([...outside, ...whole]);
  return {
    present: [
      ...real.flatMap(({ after }) => (after ? placeOf(after) : [])),
      ...touched.filter(({ after }) => after).map(({ path }) => topLevelOf(path)),
      ...(await redirected(before, disk, files)),
    ],
    removed: [
      ...real.flatMap(({ op, before: old }) => (old && op !== "modified" ? placeOf(old) : [])),
      ...files.filter(({ after }) => !after).map(({ path }) => topLevelOf(path)),
    ],
  };
}

/** Imports do not count: one that is added changes nothing, and one that is changed shows in `redirected`. */
function changedOutsideSymbols(files: readonly FileDifference[]): FileDifference[] {
  const restOf = (document: Document | undefined): string => {
    if (!document) return "";
    const { text, outline } = document;
    const spans = [...outline.imports, ...outline.symbols.filter(({ parent }) => parent === -1)];
    spans.sort((left, right) => left.start - right.start);
    const gaps = spans.map(({ start }, at) => text.slice(spans[at - 1]?.end ?? 0, start));
    return (gaps.join("") + text.slice(spans.at(-1)?.end ?? 0)).replace(/\s+/g, "");
  };
  return files.filter(({ documents }) => restOf(documents.before) !== restOf(documents.after));
}

/** The places of the changed files that now use something else, whether or not their own text has changed. */
async function redirected(before: Code, after: Code, files: readonly FileDifference[]): Promise<Place[]> {
  const paths = files.filter(({ documents }) => documents.before && documents.after).map(({ path }) => path);
  const [old, fresh] = [await before.view(), await after.view()];
  const symbols = await fresh.symbolsIn(paths);
  const keysIn = async (view: typeof old): Promise<Map<string, Place>> => {
    const edges = (await view.edgesFrom(symbols)).filter(isDependency);
    return new Map(edges.map(({ from, to }) => [`${addressOf(from)}\0${addressOf(to)}`, from]));
  };
  const had = await keysIn(old);
  return [...(await keysIn(fresh))].filter(([key]) => !had.has(key)).map(([, from]) => from);
}

/** Those of the former users that are still there. An import counts here, since it fails when its target is gone. */
async function formerUsers(before: Code, disk: Code, removed: readonly Place[]): Promise<Reliance[]> {
  if (removed.length === 0) return [];
  const [old, fresh] = [await before.view(), await disk.view()];
  const imports = (await old.edgesTo(removed)).filter(({ kind }) => kind === "imports").map(relianceOf);
  const users = (await usersOf(old, removed)).concat(imports);
  const standing = new Set((await fresh.symbolsAt(users.map(({ from }) => from))).map(addressOf));
  const edited = new Set((await disk.snapshot.trees.diff(before.tree, disk.tree)).map(({ path }) => path));
  const stillImports = async ({ from, to }: Reliance): Promise<boolean> => {
    if (!edited.has(from.path)) return true;
    const document = await disk.document(from.path);
    const imported = document?.outline.imports.map(({ start, end }) => document.text.slice(start, end));
    return (
      imported?.some((text) => to.name !== "" && text.split(/[^\p{ID_Continue}$]+/u).includes(nameOf(to))) ?? false
    );
  };
  const kept: Reliance[] = [];
  for (const user of users)
    if (user.from.name === "" ? await stillImports(user) : standing.has(addressOf(user.from))) kept.push(user);
  return kept;
}

export async function subjectsOf(
  position: Position,
  { targets = [], from, filter }: SubjectRequest,
): Promise<Subjects> {
  const { snapshot, recorded, disk, branch } = position;
  const before = from === undefined ? recorded : Code.of(snapshot, await findRevision(snapshot.db, from, branch));
  const found = await (filter
    ? written(position, filter)
    : targets.length > 0
      ? named(position, before, targets)
      : changed(position, before));
  const view = await disk.view();
  const symbols = (await view.symbolsAt(found.present.filter(({ name }) => name !== ""))).sort(
    (left, right) => compareText(left.path, right.path) || left.startLine - right.startLine,
  );
  const files = unique(found.present.filter(({ name }) => name === "").map(({ path }) => path)).sort(compareText);
  const removed = distinct(found.removed);
  const former = groupBy(await formerUsers(before, disk, removed), ({ to }) => addressOf(to));
  return {
    symbols,
    files,
    removed,
    origins: distinct([...symbols, ...files.map(topLevelOf), ...removed]),
    step: async (places) =>
      (await usersOf(view, places)).concat(places.flatMap((place) => former.get(addressOf(place)) ?? [])),
  };
}

/** The subjects that code can use by name. */
export function namedAmong({ symbols, removed }: Pick<Subjects, "symbols" | "removed">): Place[] {
  return [...symbols.filter(({ kind }) => kind !== "Test"), ...removed.filter(({ name }) => name !== "")];
}

export async function listSubjects(disk: Code, { symbols, files, removed }: Subjects): Promise<SubjectList> {
  return {
    symbols: await Promise.all(symbols.map((symbol) => disk.describe(symbol))),
    files,
    removed: removed.map(addressOf),
  };
}
