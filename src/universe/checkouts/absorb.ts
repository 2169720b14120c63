// Finding the commits that revisions went into.
import { remember, unique } from "../../model/collections.ts";
import type { FileChange } from "../../model/files.ts";
import { descendsFrom, revisionsSince } from "../../store/ancestry.ts";
import { readRevision, type StoredRevision } from "../../store/revisions.ts";
import { forLists } from "../../store/rows.ts";
import type { Db, Tables } from "../../store/schema.ts";
import { EMPTY_TREE } from "../../store/trees.ts";
import type { Snapshot } from "../snapshot.ts";
import { supersededAmong } from "./fork-point.ts";
import { isAllThere, type Presence, presencesIn } from "./presence.ts";
import { parentOf, type Work, workOf, worksOf } from "./tracked.ts";

const RANKS: Record<Presence["extent"], number> = { none: 0, part: 1, reworked: 2, whole: 2 };

export class Absorptions {
  readonly rows: Tables["absorptions"][] = [];
  /** By change, the commits that have all of it. */
  readonly changes = new Map<FileChange, StoredRevision[]>();
  private readonly snapshot: Snapshot;
  private readonly commits: readonly StoredRevision[];
  private committed?: Work[];

  /** `commits` are the new ones, oldest first. */
  constructor(snapshot: Snapshot, commits: readonly StoredRevision[]) {
    this.snapshot = snapshot;
    this.commits = commits;
  }

  /** A commit absorbs a revision if it has more of it than its parent had. `isStrict` takes no likeness for proof. */
  async search(works: readonly Work[], isStrict = false): Promise<void> {
    if (works.length === 0) return;
    const { snapshot } = this;
    this.committed ??= await worksOf(snapshot, this.commits);
    for (const { revision: commit, changes } of this.committed) {
      const parent = await parentOf(snapshot.db, commit);
      // Without its parent a commit seems to bring all that it has.
      if (isStrict && !parent) continue;
      const paths = new Set(changes.map(({ path }) => path));
      const near = works.map((work) => ({ ...work, changes: work.changes.filter(({ path }) => paths.has(path)) }));
      const was = await presencesIn(snapshot, near, parent?.tree ?? EMPTY_TREE);
      const is = await presencesIn(snapshot, near, commit.tree);
      for (const work of near) {
        const gained = work.changes.filter((change) => {
          const [before = "none", after = "none"] = [was.get(change)?.extent, is.get(change)?.extent];
          return RANKS[after] > RANKS[before] && (!isStrict || after === "whole");
        });
        const whole = gained.filter((change) => isAllThere(is.get(change)));
        if (gained.length > 0) await this.add(commit, work.revision, whole);
      }
    }
  }

  /** Whether `tip`, or a commit behind it, has absorbed all of a change. */
  async isBehind(change: FileChange, tip: StoredRevision): Promise<boolean> {
    for (const commit of this.changes.get(change) ?? [])
      if (await descendsFrom(this.snapshot.db, tip, commit)) return true;
    return false;
  }

  async add(commit: StoredRevision, revision: StoredRevision, changes: readonly FileChange[]): Promise<void> {
    for (const change of changes) remember(this.changes, change, () => []).push(commit);
    if (revision.gitHash) return;
    const all = [revision.hash, ...(await broughtBy(this.snapshot.db, revision))];
    this.rows.push(...all.map((hash) => ({ mirror: commit.hash, revision: hash })));
  }
}

/** The revisions that a landing merged in. Those that a sync did are still their own branch's to commit. */
async function broughtBy(db: Db, merge: StoredRevision): Promise<string[]> {
  const parent = merge.parents.length > 1 && merge.operation !== "sync" && (await parentOf(db, merge));
  const since = parent ? await revisionsSince(db, parent, merge) : [];
  const hashes = since.filter(({ hash, gitHash }) => !gitHash && hash !== merge.hash).map(({ hash }) => hash);
  const superseded = await supersededAmong(db, hashes);
  return hashes.filter((hash) => !superseded.has(hash));
}

export async function isAbsorbed(db: Db, revision: string): Promise<boolean> {
  const row = await db.selectFrom("absorptions").select("mirror").where("revision", "=", revision).executeTakeFirst();
  return row !== undefined;
}

/** What these commits have absorbed, oldest first. */
export async function absorbedBy(snapshot: Snapshot, commits: readonly StoredRevision[]): Promise<Work[]> {
  const { db } = snapshot;
  const rows = await forLists(
    commits.map(({ hash }) => hash),
    (some) => db.selectFrom("absorptions").selectAll().where("mirror", "in", some).execute(),
  );
  const absorbing = commits.filter(({ hash }) => rows.some(({ mirror }) => mirror === hash));
  const paths = new Set((await worksOf(snapshot, absorbing)).flatMap(({ changes }) => changes.map(({ path }) => path)));
  const works: Work[] = [];
  const brought = new Set<string>();
  for (const hash of unique(rows.map(({ revision }) => revision))) {
    const revision = await readRevision(db, hash);
    for (const one of await broughtBy(db, revision)) brought.add(one);
    works.push(await workOf(snapshot, revision, paths));
  }
  return works
    .filter(({ revision }) => !brought.has(revision.hash))
    .sort((left, right) => left.revision.sequence - right.revision.sequence);
}
