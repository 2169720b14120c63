// Writing whole commits and tags into a git repository's objects. No ref moves here.
import { appendFileSync, existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { chunksOf } from "../model/collections.ts";
import { CosmError } from "../model/errors.ts";
import { useOptimiser } from "../model/optimiser.ts";
import { type GitObject, headerValues } from "../universe/mirror/git-objects.ts";
import type { PlannedCommit } from "../universe/mirror/index.ts";
import type { Universe } from "../universe/universe.ts";
import type { Progress } from "./mirror.ts";
import { gitLines } from "./program.ts";
import { asLines, findObjects, type Repository } from "./repository.ts";
import { ObjectWriter } from "./write-objects.ts";

const COMMITS_PER_BATCH = 500;

/** Writes the planned commits that the repository lacks, then the objects of `tags`. Gives how many commits. */
export async function writeHistory(
  universe: Universe,
  repository: Repository,
  plan: readonly PlannedCommit[],
  tags: readonly string[],
  onProgress?: Progress,
): Promise<number> {
  const writer = new ObjectWriter(universe, repository);
  const missing = await writer.missing(plan.map(({ gitHash }) => gitHash));
  const planned = new Map(plan.map(({ gitHash, bytes }) => [gitHash, bytes]));
  if (missing.length > COMMITS_PER_BATCH) useOptimiser();
  let done = 0;
  for (const hashes of chunksOf(missing, COMMITS_PER_BATCH)) {
    const kept = new Map<string, GitObject>();
    for await (const [hash, object] of writer.read(hashes.filter((one) => !planned.get(one)))) kept.set(hash, object);
    const commits = hashes.map(
      (hash): GitObject => kept.get(hash) ?? { type: "commit", bytes: planned.get(hash) ?? new Uint8Array() },
    );
    const unplanned = commits.map(({ bytes }) =>
      headerValues(bytes, "parent").filter((parent) => !planned.has(parent)),
    );
    const found = await findObjects(repository, unplanned.flat());
    await markShallow(
      repository,
      hashes.filter((_, at) => unplanned[at]?.some((parent) => !found.has(parent))),
    );
    await writer.addTrees(commits.flatMap(({ bytes }) => headerValues(bytes, "tree")));
    await writer.add(commits);
    done += hashes.length;
    onProgress?.("Writing commits", done, missing.length);
  }
  await writeTags(writer, tags);
  await writer.flush();
  return missing.length;
}

async function writeTags(writer: ObjectWriter, hashes: readonly string[]): Promise<void> {
  const tags: GitObject[] = [];
  for await (const [, tag] of writer.read(await writer.missing(hashes))) tags.push(tag);
  if (tags.length > 0)
    await writeTags(
      writer,
      tags.flatMap(({ bytes }) => headerValues(bytes, "object")),
    );
  await writer.add(tags);
}

/** Tells git that these commits' parents are absent. A repository that has whole histories is not made shallow. */
async function markShallow({ folder, commonDir }: Repository, commits: readonly string[]): Promise<void> {
  if (commits.length === 0) return;
  const file = join(commonDir, "shallow");
  if (!existsSync(file) && (await gitLines(folder, ["for-each-ref", "--count=1"])).length > 0) {
    const hint = "Import the older history first, with cosm git import on a full clone, or use an empty repository.";
    throw new CosmError("invalid", `Neither the universe nor ${folder} has the parents of commit ${commits[0]}`, hint);
  }
  const listed = existsSync(file) ? readFileSync(file, "utf8") : "";
  appendFileSync(file, asLines(commits.filter((commit) => !listed.includes(commit))), { flush: true });
}
