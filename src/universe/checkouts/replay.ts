// Making revisions again on another parent, with their authors, intents, times and lineage.
import { CosmError } from "../../model/errors.ts";
import { type FileChange, sameEntry } from "../../model/files.ts";
import { revisionHash, type StoredRevision } from "../../store/revisions.ts";
import type { TreeEdit } from "../../store/trees.ts";
import { compare } from "../difference.ts";
import { changesIn, renamesIn } from "../history/changes.ts";
import { Identities } from "../identity.ts";
import { Code } from "../position.ts";
import type { Snapshot } from "../snapshot.ts";
import { claimsOf } from "../write/claims.ts";
import { type Replayed, recordingStep } from "../write/step.ts";
import { applied } from "./presence.ts";

/** A change to make. With `insists`, it is known to be wanted, and wins a conflict. */
export interface Move {
  change: FileChange;
  insists?: boolean;
}

export class Replay {
  readonly steps: Replayed[] = [];
  /** The hashes that the line has, some of which may have been stored before. */
  readonly hashes = new Set<string>();
  head: StoredRevision;
  private readonly snapshot: Snapshot;
  private readonly branch: string;
  private readonly successors = new Map<string, string>();

  constructor(snapshot: Snapshot, branch: string, base: StoredRevision) {
    this.snapshot = snapshot;
    this.branch = branch;
    this.head = base;
  }

  /** Adds a revision like `original` with those of `moves` that fit. Gives those that conflict, and those made. */
  async add(original: StoredRevision, moves: readonly Move[]): Promise<{ conflicting: Move[]; made: Move[] }> {
    const { snapshot, head } = this;
    const [conflicting, made, edits]: [Move[], Move[], TreeEdit[]] = [[], [], []];
    for (const move of moves) {
      const onto = await snapshot.trees.entry(head.tree, move.change.path);
      const { entry, isClean } = await applied(snapshot, move.change, onto, "theirs");
      if (!isClean && !move.insists) conflicting.push(move);
      else if (!sameEntry(entry, onto)) {
        made.push(move);
        edits.push([move.change.path, entry]);
      }
    }
    const tree = await snapshot.trees.update(head.tree, edits).catch((error) => {
      // A file and a folder of one name.
      if (error instanceof CosmError && error.code === "conflict") return undefined;
      throw error;
    });
    if (tree === undefined) return { conflicting: [...moves], made: [] };
    // A commit that was pushed here keeps its hash for as long as it can.
    if (original.gitHash && original.parents[0] === head.hash && original.tree === tree) {
      this.head = original;
      this.hashes.add(original.hash);
    } else if (tree !== head.tree) await this.record(original, tree);
    return { conflicting, made };
  }

  private async record(original: StoredRevision, tree: string): Promise<void> {
    const { snapshot, head } = this;
    const { db } = snapshot;
    const { agent, intent, time, lineage, operation } = original;
    const renames = await renamesIn(db, [original]);
    const newcomers = new Identities(snapshot, original.identities);
    const difference = await compare(Code.of(snapshot, head), tree, { renames, newcomers });
    const prompt = await db.selectFrom("prompts").select("prompt").where("revision", "=", original.hash).execute();
    const author = { agent, operation, lineage: { ...lineage, ...prompt[0] } };
    const step = await recordingStep(snapshot, author, {
      branch: this.branch,
      parents: [head],
      difference,
      intent,
      refactored: renames.some(({ refactored }) => refactored),
      undoes: original.undoes.map((hash) => this.successors.get(hash) ?? hash),
      leavesIndex: true,
    });
    const { recording } = step;
    if (!recording) return;
    const merged = original.parents.slice(1);
    Object.assign(recording.revision, { time, parents: [head.hash, ...merged] });
    const own = merged.length > 0 && new Set((await changesIn(db, [original])).map(({ symbol_id }) => symbol_id));
    if (own) recording.rows = recording.rows.filter(({ symbol_id }) => own.has(symbol_id));
    step.claims = await claimsOf(difference);
    this.head = { ...recording.revision, hash: revisionHash(recording.revision), sequence: head.sequence };
    this.successors.set(original.hash, this.head.hash);
    this.hashes.add(this.head.hash);
    this.steps.push({ author, step });
  }
}
