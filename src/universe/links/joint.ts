// One universe resolved with another's files beside its own, as if they were a monorepo. Modules, packages and routes
// are then found by each language's ordinary rules.
import { isDependency, type Step, usersOf } from "../../graph/blast-radius.ts";
import { type HeldFile, MemoryIndex } from "../../graph/memory-index.ts";
import { indexedSymbols } from "../../graph/view.ts";
import type { Place } from "../../model/code.ts";
import { chunksOf, Recent } from "../../model/collections.ts";
import type { IndexedEdge } from "../../model/index-tables.ts";
import { Turns } from "../../model/turns.ts";
import { analysisKeyOf, type FileAt } from "../analyses.ts";
import { findRevision } from "../refs.ts";
import { Transactions } from "../transactions.ts";
import type { Neighbour } from "./index.ts";

const MOUNT = "cosm-linked-universe/";
const FILES_PER_READ = 200;
const MOST_JOINTS = 8;

export const mounted = ({ path, name }: Place): Place => ({ path: MOUNT + path, name });
export const isMounted = ({ path }: Place): boolean => path.startsWith(MOUNT);

/** Two programs that read a variable or a table of the same name need not mean the same one. */
function holds({ from, to, kind }: IndexedEdge): boolean {
  return isMounted(from) === isMounted(to) || (isMounted(to) && kind !== "uses_env" && kind !== "uses_table");
}

/** The files of one of the two, as the index last took them. */
interface Side {
  prefix: string;
  tree?: string;
  hashes: Map<string, string>;
}

export class Joint {
  readonly index = new MemoryIndex();
  readonly turns = new Turns();
  private sides: [Side, Side] = [
    { prefix: "", hashes: new Map() },
    { prefix: MOUNT, hashes: new Map() },
  ];

  readonly step: Step = async (places) =>
    (await usersOf(this.index, places)).filter(({ edge }) => !edge || holds(edge));

  /** The dependencies of the user on the universe that it uses. */
  async crossings(): Promise<IndexedEdge[]> {
    const edges = await this.index.allEdges();
    return edges.filter((edge) => !isMounted(edge.from) && isMounted(edge.to) && isDependency(edge) && holds(edge));
  }

  async bringTo(user: Neighbour, used: Neighbour, revision: string | undefined): Promise<void> {
    const changed = new Map<string, HeldFile | undefined>();
    const ours = await read(this.sides[0], user, undefined, changed);
    const theirs = await read(this.sides[1], used, revision, changed);
    await this.index.update(changed);
    this.sides = [ours, theirs];
  }
}

/** Adds what differs from `side` to `changed`. A tree never changes, so it is read in short transactions. */
async function read(
  side: Side,
  { store }: Neighbour,
  revision: string | undefined,
  changed: Map<string, HeldFile | undefined>,
): Promise<Side> {
  const run = new Transactions(store);
  const { tree } = await run.read(({ db, trunk }) => findRevision(db, revision ?? trunk, trunk));
  if (tree === side.tree) return side;
  const files = (await run.read(({ trees }) => trees.list(tree)))
    .map((entry) => ({ path: entry.path, entry }))
    .filter((file) => analysisKeyOf(file) && !file.path.startsWith(MOUNT));
  const hashes = new Map(files.map(({ path, entry }) => [path, entry.hash]));
  for (const path of side.hashes.keys()) if (!hashes.has(path)) changed.set(side.prefix + path, undefined);
  const fresh: FileAt[] = files.filter(({ path }) => side.hashes.get(path) !== hashes.get(path));
  for (const some of chunksOf(fresh, FILES_PER_READ)) {
    const analyses = await run.read((snapshot) => snapshot.analyses.of(some));
    for (const [at, file] of some.entries()) {
      const [path, analysis] = [side.prefix + file.path, analyses[at]];
      changed.set(path, analysis && { facts: analysis.facts, symbols: indexedSymbols(path, analysis.outline) });
    }
  }
  return { prefix: side.prefix, tree, hashes };
}

const recent = new Recent<Joint>(MOST_JOINTS);

/** Runs `work` on `user`'s trunk joined to `used` at `revision`, or at its trunk's head. */
export async function withJoint<Result>(
  user: Neighbour,
  used: Neighbour,
  revision: string | undefined,
  work: (joint: Joint) => Promise<Result>,
): Promise<Result> {
  const joint = await recent.get(`${user.name} ${used.name}`, async () => new Joint());
  const endTurn = await joint.turns.take();
  try {
    await joint.bringTo(user, used, revision);
    return await work(joint);
  } finally {
    endTurn();
  }
}
