// `git import`: a repository's branches and tags become the universe's.
import { randomUUID } from "node:crypto";
import { unique } from "../model/collections.ts";
import { CosmError } from "../model/errors.ts";
import type { Warning } from "../model/shapes.ts";
import { shellWord } from "../model/text.ts";
import type { Universe } from "../universe/universe.ts";
import { mirrorCommits, type Progress } from "./mirror.ts";
import { ASIDE, findRef, HEADS, listRefs, type Ref, readTagObjects, TAGS } from "./refs.ts";
import type { Repository } from "./repository.ts";

export interface ImportOptions {
  agent: string;
  /** For a universe that has no trunk yet. */
  name: string;
  /** The only branch, tag or commit to take. */
  ref?: string;
  /** The universe lives in this repository, whose checkouts see to the revisions that wait on their branches. */
  isOwn?: boolean;
  onProgress?: Progress;
}

export interface Imported {
  revisions: number;
  /** The branches that were made or moved. */
  branches: string[];
  tags: number;
  warnings: Warning[];
}

const DEFAULT_TRUNK = "main";

const branchOf = ({ name }: Ref): string | undefined => (name.startsWith(HEADS) ? name.slice(HEADS.length) : undefined);

/** What the trunk of a new universe starts from: `ref`, or else HEAD. */
export async function startOf(repository: Repository, ref: string | undefined): Promise<Ref & { commit: string }> {
  const found = await findRef(repository, ref ?? "HEAD");
  // A bare repository's HEAD may name a branch that was never pushed.
  const branches = found || ref !== undefined ? [] : (await listRefs(repository)).filter(branchOf);
  const start = found ?? branches.find((one) => branchOf(one) === DEFAULT_TRUNK) ?? branches[0];
  if (start?.commit) return { ...start, commit: start.commit };
  throw ref === undefined
    ? new CosmError(
        "not_found",
        `${repository.folder} has no commits`,
        "Commit something there first, or record files with cosm init.",
      )
    : new CosmError(
        "not_found",
        `${repository.folder} has no commit named ${ref}`,
        "List its branches with git branch, and its tags with git tag.",
      );
}

/** The commit for each branch, the trunk first. Branches go by name; a trunk with no namesake in git takes `start`. */
function targetsOf(
  trunk: string,
  start: Ref & { commit: string },
  refs: readonly Ref[],
  takesStart: boolean,
): Map<string, string> {
  const targets = new Map(takesStart ? [[trunk, start.commit]] : []);
  const others = refs.filter(({ name }) => !takesStart || name !== start.name);
  for (const ref of others.toSorted(
    (left, right) => Number(branchOf(right) === trunk) - Number(branchOf(left) === trunk),
  )) {
    const name = branchOf(ref);
    if (name && ref.commit && targets.get(name) !== ref.commit)
      targets.set(targets.has(name) ? ASIDE + name : name, ref.commit);
  }
  return targets;
}

/** Whether `start` goes to a trunk that exists, though it is no branch of that name. */
async function trunkTakes(
  universe: Universe,
  start: Ref,
  refs: readonly Ref[],
  ref: string | undefined,
): Promise<boolean> {
  if (ref !== undefined) return !refs.some(({ name }) => name === start.name);
  const { trunk } = await universe.info();
  if (!refs.some((one) => branchOf(one) === trunk)) return true;
  // It was made from a detached HEAD, which put its namesake aside.
  return start.name === "" && (await universe.branches()).some(({ branch }) => branch === ASIDE + trunk);
}

export async function importRepository(
  universe: Universe,
  repository: Repository,
  options: ImportOptions,
): Promise<Imported> {
  const { agent, ref, onProgress } = options;
  const start = await startOf(repository, ref);
  const all = await listRefs(repository);
  const refs = ref === undefined ? all : all.filter(({ name }) => name === start.name);
  const known = (await universe.info()).trunk;
  const trunk = known || (branchOf(start) ?? DEFAULT_TRUNK);
  const takesStart = !known || (!options.isOwn && (await trunkTakes(universe, start, all, ref)));
  const targets = targetsOf(trunk, start, refs, takesStart);
  const tips = unique([...targets.values(), start.commit, ...refs.flatMap(({ commit }) => commit ?? [])]);
  const { revisions, revisionOf } = await mirrorCommits(universe, repository.folder, { tips, onProgress });

  const imported: Imported = { revisions, branches: [], tags: 0, warnings: [] };
  if (!known) {
    const request = {
      agent,
      requestId: randomUUID(),
      name: options.name,
      trunk,
      revision: revisionOf.get(start.commit) ?? "",
    };
    await universe.createFromRevision(request, (done, total) => onProgress?.("Resolving", done, total));
    imported.branches.push(trunk);
  }
  const tagged = await importTags(
    universe,
    repository,
    refs.filter(({ name }) => name.startsWith(TAGS)),
    revisionOf,
  );
  Object.assign(imported, tagged);
  let refusal: CosmError | undefined;
  for (const [branch, commit] of targets) {
    try {
      const { moved, warnings } = await follow(universe, options, branch, revisionOf.get(commit) ?? "");
      imported.warnings.push(...warnings);
      if (moved) imported.branches.push(branch);
    } catch (error) {
      if (!(error instanceof CosmError)) throw error;
      if (branch === trunk) refusal = error;
      else
        imported.warnings.push({
          code: "skipped",
          message: `Skipped the branch ${branch}: ${error.message}. ${error.hint}`,
        });
    }
  }
  if (refusal) throw refusal;
  return imported;
}

async function importTags(
  universe: Universe,
  repository: Repository,
  refs: readonly Ref[],
  revisionOf: ReadonlyMap<string, string>,
): Promise<Pick<Imported, "tags" | "warnings">> {
  const skipped = (name: string, why: string): Warning => ({
    code: "skipped",
    message: `Skipped the tag ${name}: ${why}`,
  });
  const stored = new Map((await universe.tags()).map(({ name, git_hash }) => [TAGS + name, git_hash]));
  const fresh = refs.filter(({ name, commit }) => commit && !stored.has(name));
  const warnings = refs.flatMap(({ name, hash, commit }) => {
    if (!commit) return [skipped(name.slice(TAGS.length), "it does not name a commit")];
    return (stored.get(name) ?? hash) === hash
      ? []
      : [skipped(name.slice(TAGS.length), "the universe has another of that name")];
  });
  await storeTags(universe, repository, fresh, revisionOf);
  return { tags: fresh.length, warnings };
}

/** Gives the names that were taken already. */
export async function storeTags(
  universe: Universe,
  repository: Repository,
  refs: readonly Ref[],
  revisionOf: ReadonlyMap<string, string>,
): Promise<string[]> {
  const tags = refs.map(({ name, hash, commit = "" }) => ({
    name: name.slice(TAGS.length),
    revision: revisionOf.get(commit) ?? "",
    git_hash: hash,
  }));
  return tags.length === 0 ? [] : universe.storeTags({ tags, objects: await readTagObjects(repository, refs) });
}

/** Moves a branch forward or, where it has revisions that git lacks, merges git's into it. */
async function follow(
  universe: Universe,
  { agent, isOwn }: ImportOptions,
  branch: string,
  revision: string,
): Promise<{ moved: boolean; warnings: Warning[] }> {
  const acting = (): { agent: string; requestId: string; operation: string } => ({
    agent,
    requestId: randomUUID(),
    operation: "git import",
  });
  const advance = (name: string): ReturnType<Universe["advanceBranch"]> =>
    universe.advanceBranch({ ...acting(), branch: name, revision, mode: "record" });
  const { outcome, warnings } = await advance(branch);
  if (outcome === "contained") return { moved: false, warnings: await ofDropped(universe, agent, branch, revision) };
  if (outcome !== "diverged" || isOwn) return { moved: outcome === "created" || outcome === "moved", warnings };

  const aside = ASIDE + branch;
  const isTrunk = branch === (await universe.info()).trunk;
  const next = isTrunk
    ? `Git's side is the branch ${aside}. Run cosm switch ${shellWord(aside)}, then cosm sync; settle what it marks, and cosm land.`
    : `Git's side is the branch ${aside}. Land one of the two, then run cosm sync on the other.`;
  if ((await advance(aside)).outcome === "diverged") {
    const hint = `Land it, or delete it with cosm branch delete ${shellWord(aside)} --force, and import again.`;
    throw new CosmError("conflict", `${branch} and ${aside} each have revisions that git lacks`, hint);
  }
  const merge = isTrunk
    ? universe.write({
        ...acting(),
        operation: "land",
        action: { type: "land", branch: aside },
        intent: `Merge git's ${branch}`,
      })
    : universe.write({
        ...acting(),
        operation: "sync",
        at: { branch },
        action: { type: "sync", from: aside, resolved: [] },
      });
  const receipt = await merge.catch((error) => {
    throw error instanceof CosmError ? new CosmError(error.code, error.message, next, error.details) : error;
  });
  if (!(await universe.workspaces()).some((one) => one.branch === aside))
    await universe.deleteBranch({ ...acting(), name: aside, force: true });
  return { moved: receipt.changed, warnings: receipt.warnings };
}

/** People rewind a branch to be rid of a commit, and an export would bring it back. */
async function ofDropped(universe: Universe, agent: string, branch: string, revision: string): Promise<Warning[]> {
  const [head] = await universe.log({ agent, at: { branch }, limit: 1 });
  if (head?.operation !== "git" || head.revision === revision) return [];
  const message = `${branch} keeps commits that git's ${branch} does not have, and an export will include them. See cosm log`;
  return [{ code: "kept", message }];
}
