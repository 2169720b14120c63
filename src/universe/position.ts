import { ambiguousError, findSymbol, nearest, symbolsNamed } from "../graph/lookup.ts";
import type { View } from "../graph/view.ts";
import { addressOf, type Place } from "../model/code.ts";
import { CosmError } from "../model/errors.ts";
import type { IndexedSymbol } from "../model/index-tables.ts";
import type { CodeSymbol } from "../model/shapes.ts";
import { damagedError } from "../store/contents.ts";
import type { StoredRevision } from "../store/revisions.ts";
import { type Document, symbolNamed } from "../syntax/document.ts";
import type { OutlineSymbol } from "../syntax/outline.ts";
import { sourceReaderOf } from "../syntax/readers.ts";
import { Identities } from "./identity.ts";
import { findRevision } from "./refs.ts";
import type { Standpoint, UnrecordedFile } from "./requests.ts";
import type { Snapshot } from "./snapshot.ts";

export interface Located {
  document: Document;
  symbol: OutlineSymbol;
}

export function placeOf({ document, symbol }: Located): Place {
  return { path: document.path, name: symbol.qualifiedName };
}

/** The code of one tree, with the ids of its symbols. */
export class Code {
  readonly snapshot: Snapshot;
  readonly tree: string;
  readonly identities: Identities;

  constructor(snapshot: Snapshot, tree: string, identities: Identities) {
    this.snapshot = snapshot;
    this.tree = tree;
    this.identities = identities;
  }

  static of(snapshot: Snapshot, { tree, identities }: { tree: string; identities: string }): Code {
    return new Code(snapshot, tree, new Identities(snapshot, identities));
  }

  withTree(tree: string): Code {
    return new Code(this.snapshot, tree, this.identities);
  }

  view(): Promise<View> {
    return this.snapshot.view(this.tree);
  }

  document(path: string): Promise<Document | undefined> {
    return this.snapshot.documentIn(this.tree, path);
  }

  async at({ path, name }: Place): Promise<Located | undefined> {
    const document = await this.document(path);
    const symbol = document && symbolNamed(document, name);
    return symbol && { document, symbol };
  }

  /** The one symbol that `query` names, as the index has it. */
  async find(query: string): Promise<IndexedSymbol> {
    return findSymbol(await this.view(), query);
  }

  /** With `path`, only that file's symbols count. */
  async locate(query: string, path?: string): Promise<Located> {
    const found = await findSymbol(await this.view(), query, path);
    const located = await this.at(found);
    if (!located) throw damagedError(`the index lists ${addressOf(found)}, which its file lacks`);
    return located;
  }

  /** A file by its path, else a symbol, else a file by the end of its path. */
  async findPlace(query: string): Promise<Place> {
    if (await this.snapshot.trees.entry(this.tree, query)) return { path: query, name: "" };
    const isFolder = query === "" || (await this.snapshot.trees.has(this.tree, query));
    const looksLikePath =
      isFolder || (!query.includes("#") && (query.includes("/") || sourceReaderOf(query) !== undefined));
    const isSymbol = !looksLikePath || (await symbolsNamed(await this.view(), query)).length > 0;
    return isSymbol ? this.find(query) : { path: await this.findPath(query), name: "" };
  }

  /** The one file whose path is `query` or ends with it. */
  async findPath(query: string): Promise<string> {
    if (await this.snapshot.trees.entry(this.tree, query)) return query;
    const paths = (await this.snapshot.trees.list(this.tree)).map(({ path }) => path);
    const [match, ...others] = paths.filter((path) => path.endsWith(`/${query}`));
    if (match && others.length > 0) throw ambiguousError(query, [match, ...others]);
    if (match) return match;
    const inside = paths.filter((path) => query === "" || path.startsWith(`${query}/`));
    if (inside.length > 0)
      throw new CosmError("invalid", `${query || "."} is a folder`, `Name a file, such as ${inside[0]}`);
    const near = nearest(query, paths, (path) => path.split("/").slice(-query.split("/").length).join("/"));
    const hint =
      near.length > 0 ? `Did you mean ${near.join(" or ")}?` : "Check the path, and that .gitignore does not cover it.";
    throw new CosmError("not_found", `No file named ${query}`, hint, { near });
  }

  async describe(symbol: IndexedSymbol): Promise<CodeSymbol> {
    return {
      symbol_id: await this.identities.idOf(symbol),
      address: addressOf(symbol),
      path: symbol.path,
      qualified_name: symbol.name,
      kind: symbol.kind,
      language: sourceReaderOf(symbol.path)?.displayName ?? "",
      start_line: symbol.startLine,
      end_line: symbol.endLine,
      signature_hash: symbol.signatureHash,
      version: symbol.version,
    };
  }
}

/** A standpoint, read against a snapshot. */
export interface Position {
  snapshot: Snapshot;
  branch: string;
  revision: StoredRevision;
  files: readonly UnrecordedFile[];
  /** The recorded files that those on disk are based on. */
  recorded: Code;
  /** The files as they are on disk. */
  disk: Code;
}

export async function positionOf(snapshot: Snapshot, at: Standpoint = {}): Promise<Position> {
  const { branch = snapshot.trunk, files = [] } = at;
  const revision = await findRevision(snapshot.db, at.revision ?? "HEAD", branch);
  for (const { path, entry, bytes } of files) {
    if (bytes && snapshot.contents.draft(bytes).hash !== entry?.hash) {
      throw new CosmError("invalid", `The bytes sent for ${path} do not match their hash`, "Send the request again.");
    }
  }
  const code = Code.of(snapshot, revision);
  const treeWith = (side: "base" | "entry"): Promise<string> =>
    snapshot.trees.update(
      revision.tree,
      files.map((file) => [file.path, file[side]]),
    );
  const [recorded, disk] = [code.withTree(await treeWith("base")), code.withTree(await treeWith("entry"))];
  return { snapshot, branch, revision, files, recorded, disk };
}
