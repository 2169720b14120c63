// Who uses each symbol of a file, and who last changed it: two queries for the whole file, however long it is.
import type { SymbolKind } from "../model/code.ts";
import { Recent } from "../model/collections.ts";
import { asCosmError } from "../model/errors.ts";
import { sha256 } from "../model/hash.ts";
import type { Revision } from "../model/shapes.ts";
import { plural } from "../model/text.ts";
import type { Query } from "../universe/requests.ts";
import type { OpenFile } from "./editor.ts";

export interface SymbolFacts {
  users: number;
  /** Absent while it has unrecorded changes. */
  revision?: Revision;
}

/** By address. */
export type FileFacts = ReadonlyMap<string, SymbolFacts>;

const recent = new Recent<FileFacts>(32);

async function readFacts({ workspace: { universe }, source: { path } }: OpenFile, query: Query): Promise<FileFacts> {
  const analysis = await universe.analyze({ ...query, path, symbolsOnly: true }).catch((error) => {
    if (!["not_found", "ambiguous"].includes(asCosmError(error).code)) throw error;
  });
  // A file that has been deleted is not in the universe, which may then answer for one whose path ends the same way.
  if (analysis?.path !== path || analysis.symbols.length === 0) return new Map();
  const blamed = new Map((await universe.blame({ ...query, target: path })).map((entry) => [entry.address, entry]));
  return new Map(
    analysis.symbols.map(({ address, users }) => [address, { users, revision: blamed.get(address)?.revision }]),
  );
}

/** Of the files as saved, so that typing makes the universe do no work. */
export async function factsOf(file: OpenFile): Promise<FileFacts> {
  const query = await file.workspace.query();
  const files = query.at?.files?.map(({ path, base, entry }) => [path, base, entry]);
  const key = sha256(JSON.stringify([file.workspace.root, file.source.path, query.at?.revision, files]));
  return recent.get(key, () => readFacts(file, query));
}

export function usersText(kind: SymbolKind, users: number): string {
  return plural(users, kind === "Function" || kind === "Method" ? "caller" : "user");
}
