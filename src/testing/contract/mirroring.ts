import { expect, test } from "vitest";
import { encodeCommit, encodeTree, gitHashOf } from "../../universe/mirror/git-objects.ts";
import type { Universe } from "../../universe/universe.ts";
import { taxOf } from "../repository.ts";
import { acting, alice, bytesAt, editOf, requestFor, type Seed } from "./harness.ts";

const format = "sha1";

function commitOf(divisor: number, parents: string[]) {
  const blob = Buffer.from(taxOf(divisor));
  const tree = encodeTree([{ name: "tax.py", kind: "file", hash: gitHashOf(format, { type: "blob", bytes: blob }) }]);
  const treeHash = gitHashOf(format, { type: "tree", bytes: tree });
  const bytes = encodeCommit({
    tree: treeHash,
    parents,
    author: "ann",
    time: "2020-01-01T00:00:00.000Z",
    message: `By ${divisor}`,
  });
  return { blob, tree, treeHash, bytes, hash: gitHashOf(format, { type: "commit", bytes }) };
}

/** Gives the revision that mirrors it. */
async function mirror(universe: Universe, { blob, tree, bytes, hash }: ReturnType<typeof commitOf>) {
  await universe.storeGitBlobs({ format, blobs: [{ path: "tax.py", bytes: blob, isCurrent: true }] });
  await universe.storeGitCommits({ format, trees: [tree], commits: [bytes], isLast: true });
  return (await universe.knownGitObjects({ hashes: [hash] }))[hash];
}

const FIRST = commitOf(10, []);
const SECOND = commitOf(9, [FIRST.hash]);

async function fromGit(empty: Universe) {
  await empty.createFromRevision({ ...acting(), name: "shop", trunk: "main", revision: await mirror(empty, FIRST) });
}

export function mirroringContract(seed: Seed) {
  test("takes git's commits in, and gives the same bytes back", async (context) => {
    const universe = await seed(context, fromGit);
    const revision = await mirror(universe, SECOND);
    const advance = { ...acting(), operation: "git import", branch: "main", revision, mode: "record" as const };
    expect(await universe.advanceBranch(advance)).toMatchObject({ outcome: "moved" });
    const tags = [{ name: "v1", revision, git_hash: SECOND.hash }];
    expect(await universe.storeTags({ tags, objects: [] })).toEqual([]);
    expect([await universe.tags(), await universe.gitFormat()]).toEqual([tags, format]);
    expect(await universe.revisionOf({ revision: SECOND.hash.slice(0, 8) })).toBe(revision);
    expect(await universe.gitTreeOf({ format, revision })).toBe(SECOND.treeHash);
    const planned = await universe.planGitCommits({ format, revisions: [revision] });
    expect(planned.map(({ gitHash }) => gitHash)).toEqual([FIRST.hash, SECOND.hash]);
    const objects = await universe.readGitObjects({ hashes: [SECOND.hash, SECOND.treeHash] });
    expect(objects.map(({ bytes }) => Buffer.from(bytes))).toEqual([SECOND.bytes, SECOND.tree]);
    expect(await universe.log({ ...alice, target: "tax" })).toHaveLength(2);
    expect((await universe.fsck({})).problems).toEqual([]);
  });

  test("follows a branch of git's, and shelves the work that git took off the disk", async (context) => {
    const universe = await seed(context, fromGit);
    const [ref, first] = ["refs/heads/main", await universe.revisionOf({ revision: "main" })];
    await universe.trackBranch({ branch: "main", ref, mirror: first });
    expect(await universe.gitBranches()).toMatchObject([{ ref, gitHash: FIRST.hash }]);
    const { revision } = await universe.write(editOf("tax", taxOf(5)));
    expect(await universe.pendingRevisions({ branch: "main" })).toMatchObject([{ revision }]);
    const commit = await mirror(universe, SECOND);
    await universe.write(requestFor({ type: "follow", ref, commit, isAbandoned: true }, { at: { branch: "main" } }));
    expect(String(await bytesAt(universe, "tax.py"))).toBe(taxOf(9));
    expect(await universe.shelved()).toMatchObject([{ revision }]);
    await universe.dropShelved({ ...acting(), revisions: [{ revision, branch: "main" }] });
    expect(await universe.shelved()).toEqual([]);
  });
}
