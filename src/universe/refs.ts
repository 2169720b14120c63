import { ambiguousError, nearest } from "../graph/lookup.ts";
import { CosmError } from "../model/errors.ts";
import { readRevision, revisionsWithPrefix, type StoredRevision } from "../store/revisions.ts";
import { compiledOnce } from "../store/rows.ts";
import type { Db, Tables } from "../store/schema.ts";

export type BranchRow = Tables["branches"];

const branchRows = compiledOnce((db, [name]: [string]) =>
  db.selectFrom("branches").selectAll().where("name", "=", name),
);

export async function findBranch(db: Db, name: string): Promise<BranchRow | undefined> {
  return (await branchRows(db, [name]))[0];
}

export function allBranches(db: Db): Promise<BranchRow[]> {
  return db.selectFrom("branches").selectAll().orderBy("name").execute();
}

export async function readBranch(db: Db, name: string): Promise<BranchRow> {
  const branch = await findBranch(db, name);
  if (branch) return branch;
  const [near] = nearest(name, await allBranches(db), (one) => one.name);
  throw new CosmError(
    "not_found",
    `No branch named ${name}`,
    near ? `Did you mean ${near.name}?` : "List them with cosm branch, and choose one with cosm switch.",
  );
}

export async function headOf(db: Db, branch: string): Promise<StoredRevision> {
  return readRevision(db, (await readBranch(db, branch)).revision);
}

/** Reads a hash, four or more of its digits, a branch or `HEAD`, each optionally with `~N` for an ancestor. */
export async function findRevision(db: Db, spec: string, branch: string): Promise<StoredRevision> {
  const [, name = "", steps] = /^(.*?)(?:~(\d*))?$/s.exec(spec) ?? [];
  let revision = await (name.toUpperCase() === "HEAD" ? headOf(db, branch) : namedRevision(db, name));
  for (let left = steps === undefined ? 0 : Number(steps || 1); left > 0; left--) {
    const [parent] = revision.parents;
    if (!parent)
      throw new CosmError("not_found", `${spec} is before the first revision`, "List the revisions: cosm log");
    revision = await readRevision(db, parent);
  }
  return revision;
}

async function namedRevision(db: Db, name: string): Promise<StoredRevision> {
  const branch = await findBranch(db, name);
  if (branch) return readRevision(db, branch.revision);
  const matches = /^[0-9a-f]{4,64}$/i.test(name) ? await revisionsWithPrefix(db, name.toLowerCase()) : [];
  const [match] = matches;
  if (matches.length > 1)
    throw ambiguousError(
      name,
      matches.map(({ hash }) => hash),
    );
  if (match) return match;
  const hint = "Give a branch, or four or more digits of a hash from cosm log. Add ~N for an ancestor, as in HEAD~1.";
  throw new CosmError("not_found", `No revision named ${name}`, hint);
}
