// The symbol or file that a comment is on, and what has become of it.
import { addressOf, type Place } from "../../model/code.ts";
import { CosmError } from "../../model/errors.ts";
import { changesTo } from "../history/changes.ts";
import { fileId } from "../identity.ts";
import type { Code } from "../position.ts";

export interface Subject extends Place {
  id: string;
  /** Absent for one that the proposal removes. */
  version?: string;
}

async function subjectAt(code: Code, { path, name }: Place): Promise<Subject | undefined> {
  if (name === "") {
    const entry = await code.snapshot.trees.entry(code.tree, path);
    return entry && { path, name, id: fileId(path), version: entry.hash };
  }
  const found = await code.at({ path, name });
  return (
    found && { path, name, id: await code.identities.idIn(found.document, found.symbol), version: found.symbol.version }
  );
}

/** Where the symbol is in `code`, among the places that it has had. */
export async function whereNow(code: Code, subject: Subject): Promise<Subject | undefined> {
  const places: Place[] = [subject, ...(await changesTo(code.snapshot.db, [subject.id]))];
  for (const place of new Map(places.map((one) => [addressOf(one), one])).values()) {
    const found = await subjectAt(code, place);
    if (found?.id === subject.id) return found;
  }
  return undefined;
}

/** A name that the proposal has taken away counts too: a removal is worth a comment. */
export async function findSubject(head: Code, base: Code, query: string): Promise<Subject | undefined> {
  try {
    return await subjectAt(head, await head.findPlace(query));
  } catch (error) {
    if (!(error instanceof CosmError) || error.code !== "not_found") throw error;
    const former = await subjectAt(base, await base.findPlace(query).catch(() => Promise.reject(error)));
    return former && ((await whereNow(head, former)) ?? { ...former, version: undefined });
  }
}

export async function describeSubject(
  head: Code,
  subject: Subject,
): Promise<{ symbol_id: string; address: string; outdated: boolean }> {
  const now = await whereNow(head, subject);
  return { symbol_id: subject.id, address: addressOf(now ?? subject), outdated: now?.version !== subject.version };
}
