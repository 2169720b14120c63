// Finding damage and naming it.
import { batchesBySize } from "../../model/collections.ts";
import { sha256 } from "../../model/hash.ts";
import type { Problem } from "../../model/shapes.ts";
import { brief } from "../../model/text.ts";
import { readIntactContents } from "../../store/contents.ts";
import { withNothingKept } from "../../store/memory.ts";
import { readRevision, revisionHash } from "../../store/revisions.ts";
import { readMeta, unpack } from "../../store/rows.ts";
import type { Db } from "../../store/schema.ts";
import type { Store } from "../../store/store.ts";
import { readIntactFolder } from "../../store/trees.ts";
import { reindex } from "../indexing.ts";
import { moleculeProblems, refoldMolecules } from "../molecules/care.ts";
import { allBranches, findBranch } from "../refs.ts";
import { Snapshot } from "../snapshot.ts";
import { evidenceProblems } from "../verification/care.ts";
import { indexProblems } from "./index-check.ts";
import { mirrorProblems } from "./mirror-care.ts";

const damage = (kind: Problem["kind"], message: string): Problem => ({ kind, message, repairable: false });

export async function fsck(
  store: Store,
  { repair = false, skipIndex = false },
): Promise<{ problems: Problem[]; repaired: Problem[] }> {
  const ofEngine = (await store.integrityProblems()).map((message) => damage("database", message));
  const { stored, derived, isIndexWrong } = await store.read(async (db) => {
    const found = [...(await pieceProblems(db)), ...(await historyProblems(db, await intactContents(db)))];
    if (found.length === 0) found.push(...(await mirrorProblems(db)), ...(await evidenceProblems(db)));
    // The index is compared with a rebuild, which needs intact files.
    const ofIndex =
      found.length === 0 && !skipIndex ? await indexProblems(await Snapshot.open(withNothingKept(db))) : [];
    const ofMolecules = await moleculeProblems(db);
    return {
      stored: [...found, ...ofMolecules.filter(({ repairable }) => !repairable)],
      derived: [...ofIndex, ...ofMolecules.filter(({ repairable }) => repairable)],
      isIndexWrong: ofIndex.length > 0,
    };
  });
  if (!repair || derived.length === 0) return { problems: [...ofEngine, ...stored, ...derived], repaired: [] };
  await store.write(async (db) => {
    if (isIndexWrong) await reindex(await Snapshot.open(db));
    await refoldMolecules(db);
  });
  return { problems: (await fsck(store, {})).problems, repaired: derived };
}

async function pieceProblems(db: Db): Promise<Problem[]> {
  const problems: Problem[] = [];
  for (let after = 0; ; ) {
    const pieces = await db.selectFrom("pieces").selectAll().where("id", ">", after).orderBy("id").limit(200).execute();
    for (const { id, hash, codec, bytes } of pieces) {
      const unpacked = unpack(codec, bytes);
      if (!unpacked || sha256(unpacked) !== Buffer.from(hash).toString("hex"))
        problems.push(damage("piece", `Piece ${id} does not match its hash`));
      after = id;
    }
    if (pieces.length === 0) return problems;
  }
}

/** For each content, whether its pieces still give it. */
async function intactContents(db: Db): Promise<Map<string, boolean>> {
  const intact = new Map<string, boolean>();
  for (const batch of batchesBySize(
    await db.selectFrom("contents").select(["hash", "size"]).execute(),
    ({ size }) => size,
  )) {
    const read = await readIntactContents(
      db,
      batch.map(({ hash }) => hash),
    );
    for (const { hash, size } of batch) intact.set(hash, read.get(hash)?.length === size);
  }
  return intact;
}

async function historyProblems(db: Db, contents: Map<string, boolean>): Promise<Problem[]> {
  const problems: Problem[] = [];
  const visited = new Set<string>();
  const checkTree = async (tree: string, prefix: string, revision: string): Promise<void> => {
    if (visited.has(`tree ${tree}`)) return;
    visited.add(`tree ${tree}`);
    const folder = await readIntactFolder(db, tree);
    if (!folder)
      problems.push(
        damage("tree", `The folder ${prefix || "./"} of revision ${revision} is missing or does not match its hash`),
      );
    for (const [name, { kind, hash }] of folder ?? []) {
      if (kind === "folder") await checkTree(hash, `${prefix}${name}/`, revision);
      else if (kind !== "submodule" && !contents.get(hash) && !visited.has(hash)) {
        visited.add(hash);
        problems.push(
          damage(
            "content",
            `${prefix}${name} in revision ${revision} ${contents.has(hash) ? "does not match its hash" : "is missing"}`,
          ),
        );
      }
    }
  };

  const known = new Set<string>();
  const wanted = new Map<string, Problem>();
  for (const { name, revision } of await allBranches(db))
    wanted.set(revision, damage("branch", `Branch ${name} names the missing revision ${brief(revision)}`));
  for (const { name, revision } of await db.selectFrom("tags").selectAll().execute())
    wanted.set(revision, damage("branch", `Tag ${name} names the missing revision ${brief(revision)}`));
  for (const { mirror, revision } of await db.selectFrom("absorptions").selectAll().execute())
    wanted.set(
      revision,
      damage("revision", `Revision ${brief(mirror)} has lost ${brief(revision)}, which it absorbed`),
    );
  const trunk = (await readMeta(db)).get("trunk") ?? "";
  if (!(await findBranch(db, trunk))) problems.push(damage("branch", `The trunk, ${trunk}, is missing`));
  for (const { hash } of await db.selectFrom("revisions").select("hash").orderBy("sequence", "desc").execute()) {
    const name = brief(hash);
    known.add(hash);
    const revision = await readRevision(db, hash).catch(() => undefined);
    if (!revision) {
      problems.push(damage("revision", `Revision ${name} cannot be read`));
      continue;
    }
    if (revisionHash(revision) !== revision.hash)
      problems.push(damage("revision", `Revision ${name} does not match its hash`));
    for (const parent of revision.parents) {
      wanted.set(parent, damage("revision", `Revision ${name} has lost its parent ${brief(parent)}`));
      if (known.has(parent))
        problems.push(damage("revision", `Revision ${name} is numbered below its parent ${brief(parent)}`));
    }
    await checkTree(revision.tree, "", name);
    await checkTree(revision.identities, "(symbol ids)/", name);
  }
  for (const [hash, isIntact] of contents) {
    if (!isIntact && !visited.has(hash))
      problems.push(damage("content", `Content ${brief(hash)}, which is in no revision, does not match its hash`));
  }
  return [...problems, ...[...wanted].filter(([hash]) => !known.has(hash)).map(([, problem]) => problem)];
}
