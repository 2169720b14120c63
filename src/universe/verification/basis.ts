import type { StoredRevision } from "../../store/revisions.ts";
import type { Db } from "../../store/schema.ts";
import { divergenceOf } from "../checkouts/fork-point.ts";
import { operationOf } from "../operation-log.ts";
import type { Position } from "../position.ts";
import { headOf } from "../refs.ts";
import { findEvidence } from "./evidence.ts";
import type { Basis } from "./index.ts";

async function findStored(db: Db, hash: string | null | undefined): Promise<string | undefined> {
  const found = db
    .selectFrom("revisions")
    .select("hash")
    .where("hash", "=", hash ?? "");
  return (await found.executeTakeFirst())?.hash;
}

/** Not the root of its history, which after an import is years older than the universe. */
async function originOf(db: Db): Promise<string | undefined> {
  const first = await db.selectFrom("operations").selectAll().orderBy("id").limit(1).executeTakeFirst();
  return findStored(db, first && operationOf(first).moves[0]?.to);
}

async function baseOf({ snapshot: { db }, branch, revision, disk }: Position, trunk: StoredRevision): Promise<string> {
  const { onlyOurs, bases } = await divergenceOf(db, branch, revision, trunk);
  if (onlyOurs.length > 0) return (bases[0] ?? trunk).hash;
  return (disk.tree === revision.tree && (await findStored(db, revision.parents[0]))) || revision.hash;
}

export async function basisOf(position: Position): Promise<Basis> {
  const { snapshot, revision, disk } = position;
  const { db } = snapshot;
  const trunk = await headOf(db, snapshot.trunk);
  return {
    revision: revision.hash,
    tree: disk.tree,
    trunk: { revision: trunk.hash, tree: trunk.tree },
    origin: (await originOf(db)) ?? trunk.hash,
    base: await baseOf(position, trunk),
    evidence: await findEvidence(db, disk.tree),
    approvals: await db.selectFrom("gate_approvals").selectAll().orderBy("time").execute(),
    isVerifier: true,
  };
}
