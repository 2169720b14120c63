// Symbol edits. They are made to the files as they are on disk, and recorded without the unrecorded work around them.
import { isDependency } from "../../graph/blast-radius.ts";
import { addressOf, type Place } from "../../model/code.ts";
import { unique } from "../../model/collections.ts";
import { CosmError } from "../../model/errors.ts";
import { folderOf, sameEntry } from "../../model/files.ts";
import { assertSafePath } from "../../model/safe-path.ts";
import { plural, shellWord, someOf } from "../../model/text.ts";
import { type Document, parseDocument, symbolNamed, withMembers } from "../../syntax/document.ts";
import * as editing from "../../syntax/editing/index.ts";
import { sourceReaderOf } from "../../syntax/readers.ts";
import type { Target } from "../identity.ts";
import { leasedError, leasesCovering } from "../leases/table.ts";
import { type Code, type Located, type Position, placeOf } from "../position.ts";
import { whyUnparsed } from "../queries.ts";
import type { Edit, SymbolEdit, WriteRequest } from "../requests.ts";
import { lastSeen, sightingsOf } from "../sightings.ts";
import { type Proposal, staleError } from "./proposal.ts";

type FileEdit = Exclude<Edit, SymbolEdit>;

interface Applied {
  path: string;
  text: string;
  /** The symbol that was replaced or removed. */
  replaced?: Located;
}

export async function proposeEdits(
  position: Position,
  request: WriteRequest,
  edits: readonly Edit[],
  now: number,
): Promise<Proposal> {
  const { snapshot, disk } = position;
  const replaces: Target[] = [];
  const removed: Located[] = [];
  const results: Place[] = [];
  let code = disk;
  const editSymbol = async (edit: SymbolEdit): Promise<Applied> => {
    const located = await code.locate(edit.symbol);
    // A symbol that this batch added has no earlier version to check.
    const original = await disk.at(placeOf(located));
    if (original) replaces.push(await assertReplaceable(position, request.agent, original, edit, now));
    if (original && edit.op === "remove") removed.push(original);
    return { path: located.document.path, replaced: located, text: await textAfter(located, edit) };
  };
  for (const [at, edit] of edits.entries()) {
    try {
      const applied = await ("symbol" in edit ? editSymbol(edit) : applyToFile(code, edit));
      const before = await code.document(applied.path);
      code = code.withTree(await snapshot.withTexts(code.tree, [[applied.path, applied.text]]));
      results.push(...(await resultsOf(code, before, edit, applied, request.options?.force)));
    } catch (error) {
      if (!(error instanceof CosmError) || edits.length === 1) throw error;
      throw new CosmError(error.code, `${error.message} (edit ${at + 1} of ${edits.length})`, error.hint, {
        ...error.details,
        edit: at + 1,
      });
    }
  }
  if (!request.options?.force) await assertUnused(disk, code, removed);
  const written = await Promise.all(results.map((place) => code.at(place)));
  const sightings = await Promise.all(written.map((located) => (located ? sightingsOf(code, located) : [])));
  const tree = await withoutUnrecorded(position, code, replaces);
  return { tree, disk: code.tree, replaces, results, sightings: sightings.flat() };
}

async function assertReplaceable(
  { snapshot, disk, recorded }: Position,
  agent: string,
  located: Located,
  edit: SymbolEdit,
  now: number,
): Promise<Target> {
  const target = await disk.identities.targetOf(located.document, located.symbol);
  const [leases, known] = await Promise.all([
    leasesCovering(snapshot.db, now, [target]),
    lastSeen(snapshot.db, agent, [target.id]),
  ]);
  const lease = leases.find((one) => one.agent !== agent);
  if (lease) throw leasedError(snapshot.name, lease, target);

  const current = located.symbol.version;
  const seen = edit.ifVersion?.toLowerCase() ?? known.get(target.id);
  const basis = seen ?? (await recorded.at(target))?.symbol.version ?? "";
  if (basis === current) return target;
  const since = edit.ifVersion
    ? `since version ${basis}`
    : seen
      ? `since ${agent} last read it`
      : "on disk, and that change is not recorded";
  throw staleError(target, { based_on: basis, current }, since);
}

async function applyToFile(code: Code, edit: FileEdit): Promise<Applied> {
  const document = await documentToEdit(code, edit.path, edit.op === "add");
  if (edit.op !== "add") {
    return {
      path: document.path,
      text: await (edit.op === "add_import" ? editing.addImport : editing.removeImport)(document, edit.spec),
    };
  }
  const wheres = (["before", "after", "into"] as const).filter((one) => edit[one] !== undefined);
  if (wheres.length > 1)
    throw new CosmError("usage", `A new symbol cannot go both ${wheres.join(" and ")} another`, "Give one of them.");
  const [where] = wheres;
  const placement = where && { where, symbol: (await code.locate(edit[where] ?? "", document.path)).symbol };
  return { path: document.path, text: await editing.insertSource(document, edit.source, placement) };
}

function textAfter({ document, symbol }: Located, edit: SymbolEdit): Promise<string> {
  switch (edit.op) {
    case "edit":
      return editing.replaceSymbol(document, symbol, edit.source);
    case "body":
      return editing.replaceBody(document, symbol, edit.source);
    case "replace":
      return editing.replaceWithin(document, symbol, edit.old, edit.new);
    case "remove":
      return editing.removeSymbol(document, symbol);
  }
}

async function documentToEdit(code: Code, query: string, mayBeNew: boolean): Promise<Document> {
  const reader = sourceReaderOf(query);
  if (mayBeNew && reader && !(await code.snapshot.trees.has(code.tree, query))) {
    assertSafePath(query);
    const paths = (await (await code.view()).paths()).filter(
      (path) => folderOf(path) === folderOf(query) && sourceReaderOf(path)?.language === reader.language,
    );
    const [sibling] = paths.sort((left, right) => left.length - right.length);
    return parseDocument(
      query,
      await editing.newFileText(query, sibling === undefined ? undefined : await code.document(sibling)),
      reader,
    );
  }
  const path = mayBeNew ? query : await code.findPath(query);
  const document = await code.document(path);
  if (document) return document;
  const why = reader ? await whyUnparsed(code, path) : "cosm has no parser for this kind of file";
  throw new CosmError(
    "invalid",
    `${path} has no symbols: ${why}`,
    "Change it with any editor, then: cosm commit -m INTENT",
  );
}

/** The symbols that an edit wrote. One that brings a second symbol of a name, or none at all, is likely a mistake. */
async function resultsOf(
  code: Code,
  before: Document | undefined,
  edit: Edit,
  { path, replaced }: Applied,
  force = false,
): Promise<Place[]> {
  if (!["edit", "body", "replace", "add"].includes(edit.op)) return [];
  const after = await code.document(path);
  if (!after)
    throw new CosmError("too_large", `${path} would be too large to parse`, "Put the new code in another file.");
  const isNew = ({ qualifiedName }: Located["symbol"]): boolean => !before || !symbolNamed(before, qualifiedName);
  const fresh = after.outline.symbols.filter(isNew);
  const parses = after.outline.errors.length <= (before?.outline.errors.length ?? 0);
  if (parses && !force) await assertNoTwin(before, after);
  const kept = replaced && symbolNamed(after, replaced.symbol.qualifiedName);
  const outermost = fresh.filter(({ parent }) => !fresh.includes(after.outline.symbols[parent] as Located["symbol"]));
  const results = kept ? [kept] : outermost;
  if (replaced && results.length === 0 && parses) {
    const hint = `Give the whole declaration, or add --body. To delete it: cosm remove ${shellWord(addressOf(placeOf(replaced)))}`;
    throw new CosmError("invalid", `The new text of ${replaced.symbol.qualifiedName} declares no symbol`, hint);
  }
  return results.map((symbol) => placeOf({ document: after, symbol }));
}

async function assertNoTwin(before: Document | undefined, after: Document): Promise<void> {
  const repeats = (document: Document | undefined): number =>
    document?.outline.symbols.filter(({ qualifiedName }) => /~\d+$/.test(qualifiedName)).length ?? 0;
  if (repeats(after) <= repeats(before)) return;
  const { newlyRepeated } = await import("./twins.ts");
  const [name] = await newlyRepeated(before, after);
  if (name === undefined) return;
  const hint = `Change the one that is there with cosm edit ${shellWord(name)}, choose another name, or add --force.`;
  throw new CosmError("exists", `${after.path} would declare ${name} twice`, hint, { name });
}

async function assertUnused(before: Code, after: Code, removed: readonly Located[]): Promise<void> {
  for (const { document, symbol } of removed) {
    const places = withMembers(document, symbol).map((one) => placeOf({ document, symbol: one }));
    const users: string[] = [];
    for (const { from, kind } of (await (await before.view()).edgesTo(places)).filter(isDependency)) {
      // A user that the same batch rewrites is taken to be mended; if it is not, the write still warns.
      const isUntouched =
        from.name === "" || (await after.at(from))?.symbol.version === (await before.at(from))?.symbol.version;
      if (isUntouched && kind !== "implements") users.push(addressOf(from));
    }
    const callers = unique(users).sort();
    if (callers.length === 0) continue;
    const message = `${symbol.qualifiedName} still has ${plural(callers.length, "user")}: ${someOf(callers)}`;
    throw new CosmError("contract", message, "Change them first, or add --force.", { callers });
  }
}

/** The recorded files with the edits alone. An edited symbol is recorded whole, unrecorded changes inside it included. */
async function withoutUnrecorded(
  { snapshot, disk, recorded }: Position,
  edited: Code,
  replaces: readonly Target[],
): Promise<string> {
  let { tree } = recorded;
  for (const { path, before, after } of await snapshot.trees.diff(disk.tree, edited.tree)) {
    const base = await snapshot.trees.entry(recorded.tree, path);
    const isPlain = sameEntry(base, before) || !base || !before;
    const entry = isPlain
      ? after
      : await (await import("./separate.ts")).separate(snapshot, { path, base, before, after }, replaces);
    tree = await snapshot.trees.update(tree, [[path, entry]]);
  }
  return tree;
}
