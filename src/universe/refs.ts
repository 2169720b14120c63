import { ambiguousError, nearest } from "../graph/lookup.ts";
import { CosmError } from "../model/errors.ts";
import { divergence } from "../store/ancestry.ts";
import {
  findHead,
  findStoredRevision,
  readRevision,
  revisionsWithPrefix,
  type StoredRevision,
} from "../store/revisions.ts";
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
  return (await findHead(db, branch)) ?? readRevision(db, (await readBranch(db, branch)).revision);
}

/**
 * Reads a hash, four or more of its digits, a branch, a tag, git's hash of a commit or `HEAD`, with `~N` for an ancestor.
 * `A...B` is the newest that both come from.
 */
export async function findRevision(db: Db, spec: string, branch: string): Promise<StoredRevision> {
  const [, one, other] = /^(.+?)\.\.\.(.+)$/.exec(spec) ?? [];
  if (one && other && !(await findBranch(db, spec.replace(/~\d*$/, "")))) {
    const { bases } = await divergence(db, await findRevision(db, one, branch), await findRevision(db, other, branch));
    if (bases[0]) return bases[0];
    throw new CosmError("not_found", `${one} and ${other} have no revision in common`, "List the revisions: cosm log");
  }
  const [, name = "", steps] = /^(.*?)(?:~(\d*))?$/s.exec(spec) ?? [];
  let revision = await (name.toUpperCase() === "HEAD" ? headOf(db, branch) : namedRevision(db, name));
  for (let left = steps === undefined ? 0 : Number(steps || 1); left > 0; left--) {
    const [parent] = revision.parents;
    if (!parent)
      throw new CosmError(
        "not_found",
        `${spec} is before the first revision`,
        revision.gitHash ? "Bring in any older history with cosm git import." : "List the revisions: cosm log",
      );
    revision = await readRevision(db, parent);
  }
  return revision;
}

async function namedRevision(db: Db, name: string): Promise<StoredRevision> {
  const isHash = /^[0-9a-f]{64}$/.test(name);
  const [branch, named] = await Promise.all([findBranch(db, name), isHash ? findStoredRevision(db, name) : undefined]);
  if (branch) return readRevision(db, branch.revision);
  if (named) return named;
  const tag = isHash ? undefined : await db.selectFrom("tags").selectAll().where("name", "=", name).executeTakeFirst();
  if (tag) return readRevision(db, tag.revision);
  const digits = /^[0-9a-f]{4,64}$/i.test(name) ? name.toLowerCase() : undefined;
  const own = digits ? await revisionsWithPrefix(db, digits) : [];
  const matches = digits && own.length === 0 ? await revisionsWithPrefix(db, digits, "git_hash") : own;
  const [match] = matches;
  if (matches.length > 1)
    throw ambiguousError(
      name,
      matches.map(({ hash }) => hash),
    );
  if (match) return match;
  const hint =
    "Give a branch, a tag, or four or more digits of a hash from cosm log. Add ~N for an ancestor, as in HEAD~1.";
  throw new CosmError("not_found", `No revision named ${name}`, hint);
}
