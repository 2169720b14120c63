// What becomes of each pending revision when git has moved: it is absorbed, carried or shelved, file by file.
import { type FileChange, sameEntry } from "../../model/files.ts";
import type { StoredRevision } from "../../store/revisions.ts";
import type { Snapshot } from "../snapshot.ts";
import type { Absorptions } from "./absorb.ts";
import { isAllThere, type Presences, presencesIn } from "./presence.ts";
import type { Move, Replay } from "./replay.ts";
import type { Work } from "./tracked.ts";

/** How a revision came to be in question. */
export type Origin =
  /** Pending, and the workspace has had it on disk. */
  | "seen"
  /** Pending, and the workspace has not taken it in, so the disk says nothing about it. */
  | "unseen"
  /** Absorbed by a commit that the branch has dropped. */
  | "reopened";

export interface Candidate extends Work {
  origin: Origin;
}

export interface Scene {
  snapshot: Snapshot;
  commit: StoredRevision;
  /** Absorbs what `commit` has and no new commit brought: for revisions from before cosm followed git, an older one. */
  earliest: StoredRevision;
  /** False while the pending revisions still start from `commit`, and only files have changed. */
  hasMoved: boolean;
  disk: string;
  /** Whether git has left a file as the workspace had it. */
  isUntouched(path: string): Promise<boolean>;
  absorptions: Absorptions;
}

interface Evidence {
  untouched: Set<string>;
  inCommit: Presences;
  onDisk: Presences;
}

export class Sorting {
  /** By revision, the paths that go on the shelf, or stay there. An empty list takes it off. */
  readonly shelved = new Map<string, string[]>();
  private readonly scene: Scene;
  private readonly replay: Replay;
  private evidence: Evidence = { untouched: new Set(), inCommit: new Map(), onDisk: new Map() };

  constructor(scene: Scene, replay: Replay) {
    this.scene = scene;
    this.replay = replay;
  }

  /** Call with all the candidates, oldest first, before any is sorted. */
  async examine(candidates: readonly Candidate[]): Promise<void> {
    const { snapshot, commit, disk, absorptions } = this.scene;
    const pathsOf = (origin: Origin): Set<string> =>
      new Set(candidates.flatMap((one) => (one.origin === origin ? one.changes.map(({ path }) => path) : [])));
    const [reopened, untouched] = [pathsOf("reopened"), new Set<string>()];
    for (const path of pathsOf("seen"))
      if (!reopened.has(path) && (await this.scene.isUntouched(path))) untouched.add(path);
    const doubtful = candidates.map((one) => ({
      ...one,
      changes: one.changes.filter(({ path }) => one.origin !== "seen" || !untouched.has(path)),
    }));
    await absorptions.search(doubtful);
    const hadOnDisk = doubtful.filter(({ origin }) => origin !== "unseen");
    this.evidence = {
      untouched,
      inCommit: await presencesIn(snapshot, doubtful, commit.tree),
      onDisk: await presencesIn(snapshot, hadOnDisk, disk),
    };
  }

  async sort({ revision, changes, origin }: Candidate): Promise<void> {
    const { absorptions, commit, earliest, hasMoved } = this.scene;
    const { untouched, inCommit, onDisk } = this.evidence;
    const [moves, lost, committed]: [Move[], FileChange[], FileChange[]] = [[], [], []];
    for (const change of changes) {
      const found = onDisk.get(change);
      if (origin === "seen" && untouched.has(change.path)) moves.push({ change, insists: true });
      else if (isAllThere(inCommit.get(change))) committed.push(change);
      else if (origin === "unseen" && !(await absorptions.isBehind(change, commit))) moves.push({ change });
      else if (isAllThere(found)) moves.push({ change, insists: true });
      else {
        if (found?.extent === "part") moves.push({ change: found.part, insists: true });
        if (origin !== "reopened" || found?.extent !== "part") lost.push(change);
      }
    }
    const { conflicting } = await this.replay.add(revision, moves);
    lost.push(...conflicting.map(({ change }) => change));

    // No commit brought these, yet the branch's has them: they cancel out, or were there before cosm followed git.
    const unplaced = committed.filter((change) => !absorptions.changes.has(change));
    // A first revision is all that a folder once held. It is history, and not work to be had back.
    const isFirst = revision.parents.length === 0;
    if (isFirst || (hasMoved && unplaced.length > 0)) await absorptions.add(earliest, revision, unplaced);
    const paths = [...lost, ...unplaced].filter((change) => !absorptions.changes.has(change)).map(({ path }) => path);
    if (paths.length > 0 && !isFirst) this.shelved.set(revision.hash, paths);
  }

  /** Takes off the shelf what a new commit has, and what is back on disk, as after `git stash pop`. */
  async unshelve(shelf: readonly Work[]): Promise<void> {
    const { snapshot, disk, absorptions } = this.scene;
    const { trees } = snapshot;
    await absorptions.search(shelf, true);
    const recorded = this.replay.head.tree;
    const unrecorded: Work[] = [];
    for (const { revision, changes } of shelf) {
      const differing: FileChange[] = [];
      for (const change of changes) {
        const [onDisk, inHead] = [await trees.entry(disk, change.path), await trees.entry(recorded, change.path)];
        if (!sameEntry(onDisk, inHead)) differing.push(change);
      }
      unrecorded.push({ revision, changes: differing });
    }
    const onDisk = await presencesIn(snapshot, unrecorded, disk);
    for (const { revision, changes } of shelf) {
      const left = changes.filter((change) => !absorptions.changes.has(change));
      const back = left.filter((change) => onDisk.get(change)?.extent === "whole").map((change) => ({ change }));
      const made = new Set((await this.replay.add(revision, back)).made.map(({ change }) => change));
      const paths = left.filter((change) => !made.has(change)).map(({ path }) => path);
      if (paths.length < changes.length && !this.shelved.has(revision.hash)) this.shelved.set(revision.hash, paths);
    }
  }
}
