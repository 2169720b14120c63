// `git export`: the universe's branches and tags become a repository's, by fast-forwards alone.
import { CosmError } from "../model/errors.ts";
import type { Warning } from "../model/shapes.ts";
import { shellWord } from "../model/text.ts";
import { REVISION_TRAILER } from "../universe/mirror/trailers.ts";
import type { Universe } from "../universe/universe.ts";
import { checkoutsOf, updateCheckout } from "./export-files.ts";
import type { Progress } from "./mirror.ts";
import { gitLines, tryGit } from "./program.ts";
import { ASIDE, HEADS, isRefName, listRefs, type RefUpdate, TAGS, updateRefs } from "./refs.ts";
import { asLines, type Repository, readObjects } from "./repository.ts";
import { writeHistory } from "./write-history.ts";

export interface ExportOptions {
  /** The only branch to write, with no tags. */
  branch?: string;
  /** The name in git of that branch, or of the trunk. */
  as?: string;
  prompts?: boolean;
  /** The universe lives in this repository, so its checkouts are workspaces, and are not written to. */
  isOwn?: boolean;
  onProgress?: Progress;
}

export interface Exported {
  revisions: number;
  /** The refs that were made or moved. */
  refs: string[];
  warnings: Warning[];
}

interface Wish {
  name: string;
  revision: string;
  /** The object of a tag, which never moves. */
  tag?: string;
}

const REASON = "cosm git export";

/** The first is the one without which the export fails. */
async function wishesOf(
  universe: Universe,
  { folder }: Repository,
  existing: ReadonlyMap<string, string>,
  options: ExportOptions,
): Promise<Wish[]> {
  const { trunk } = await universe.info();
  const { branch = trunk, as = branch === trunk && !existing.has(HEADS + trunk) ? "main" : branch } = options;
  if ((await tryGit(folder, ["check-ref-format", HEADS + as.replaceAll("\0", " ")])).status !== 0)
    throw new CosmError("usage", `git takes no branch named ${as}`, "Choose another name with --as.");
  const branches = await universe.branches();
  const revision = branches.find((one) => one.branch === branch)?.revision;
  if (!revision) throw new CosmError("not_found", `No branch named ${branch}`, "List them: cosm branch");
  const first = { name: HEADS + as, revision };
  if (options.branch !== undefined) return [first];
  return [
    first,
    ...branches
      // Only cosm's own branches, such as that of a detached HEAD, have a colon.
      .filter((one) => one.branch !== branch && !one.branch.includes(":"))
      .map((one) => ({ name: HEADS + (one.branch === as ? ASIDE : "") + one.branch, revision: one.revision })),
    ...(await universe.tags()).map((tag) => ({ name: TAGS + tag.name, revision: tag.revision, tag: tag.git_hash })),
  ];
}

/** The commits that earlier exports left in the repository. */
async function earlierExports(repository: Repository, tips: readonly string[]): Promise<Uint8Array[]> {
  const args = ["rev-list", "--fixed-strings", `--grep=${REVISION_TRAILER}: `, "--stdin"];
  const hashes = tips.length === 0 ? [] : await gitLines(repository.folder, args, { input: asLines(tips) });
  return [...(await readObjects(repository, hashes)).values()];
}

export async function exportUniverse(
  universe: Universe,
  repository: Repository,
  options: ExportOptions,
): Promise<Exported> {
  const refs = await listRefs(repository);
  const existing = new Map(refs.map(({ name, hash }) => [name, hash]));
  const wishes = await wishesOf(universe, repository, existing, options);
  const plan = await universe.planGitCommits({
    format: repository.format,
    revisions: wishes.map(({ revision }) => revision),
    prompts: options.prompts,
    exported: await earlierExports(
      repository,
      refs.flatMap(({ commit }) => commit ?? []),
    ),
  });
  const tags = wishes.flatMap(({ tag }) => tag ?? []);
  const revisions = await writeHistory(universe, repository, plan, tags, options.onProgress);

  const commitOf = new Map(plan.map(({ revision, gitHash }) => [revision, gitHash]));
  const checkouts = await checkoutsOf(repository);
  const updates: RefUpdate[] = [];
  const warnings: Warning[] = [];
  for (const wish of wishes) {
    const update = {
      name: wish.name,
      from: existing.get(wish.name),
      to: wish.tag ?? commitOf.get(wish.revision) ?? "",
    };
    try {
      if (!(await isWanted(repository, update, [...existing.keys()], updates))) continue;
      const checkout = checkouts.get(wish.name);
      if (checkout) await updateCheckout(checkout, update, options.isOwn);
      updates.push(update);
    } catch (error) {
      if (!(error instanceof CosmError) || wish === wishes[0]) throw error;
      warnings.push({ code: "skipped", message: `Skipped ${wish.name}: ${error.message}. ${error.hint}` });
    }
  }
  await updateRefs(repository, updates, REASON);
  return { revisions, refs: updates.map(({ name }) => name), warnings };
}

/** False where the ref has the commit already. Throws where it may not move. */
async function isWanted(
  { folder }: Repository,
  { name, from, to }: RefUpdate,
  existing: readonly string[],
  planned: readonly RefUpdate[],
): Promise<boolean> {
  if (from === to) return false;
  const nests = (other: string): boolean => other.startsWith(`${name}/`) || name.startsWith(`${other}/`);
  const clash = existing.find(nests) ?? planned.find((other) => other.name === name || nests(other.name))?.name;
  if (clash || !isRefName(name)) {
    const why = clash ? `beside ${clash}` : "at all";
    throw new CosmError("exists", `git cannot have ${name} ${why}`, "Give it another name: --branch BRANCH --as NAME");
  }
  if (from === undefined) return true;
  if (name.startsWith(TAGS))
    throw new CosmError("exists", "git has another tag of that name", "Delete that one to take ours.");
  const isBefore = async (older: string, newer: string): Promise<boolean> =>
    (await tryGit(folder, ["merge-base", "--is-ancestor", older, newer])).status === 0;
  if (await isBefore(from, to)) return true;
  if (await isBefore(to, from)) return false;
  const hint = `Bring them in with cosm git import ${shellWord(folder)}, and export again; or write another branch: --as NAME`;
  throw new CosmError("conflict", `git's ${name.slice(HEADS.length)} has commits that the universe lacks`, hint);
}
