// Molecules as one caller of a server sees them: with needs in linked universes, and handed between those.
import { groupBy, unique } from "../../model/collections.ts";
import { splitNeed } from "../../model/molecules/names.ts";
import type { MoleculeSummary, Move } from "../../model/molecules/shapes.ts";
import { type District, linkedSite, type Site, siteWithId } from "./district.ts";
import { hand, settle, settleAll, withdraw } from "./handing.ts";
import type { Circumstances, MoleculeRequests, Wait } from "./index.ts";

/** The names of those of `ids` that the caller may read. */
async function readableNames(district: District, ids: (string | undefined)[]): Promise<Map<unknown, string>> {
  const names = new Map<unknown, string>();
  for (const id of unique(ids)) {
    const name = id && (await district.nameOf(id));
    if (name && district.mayRead(name)) names.set(id, name);
  }
  return names;
}

/** What has become of the linked needs that the caller may know of. One that has landed is null. */
async function linkedWaits(district: District, home: Site, waits: Wait[]): Promise<Map<string, Wait | null>> {
  const byUniverse = groupBy(waits, ({ need }) => splitNeed(need).universe);
  const names = await readableNames(district, [...byUniverse.keys()]);
  const linked = names.size > 0 ? await district.linkedTo(home.name) : [];
  const known = new Map<string, Wait | null>();
  for (const [id, some] of byUniverse) {
    const name = names.get(id);
    const there = name && linked.includes(name) ? await district.open(name) : undefined;
    if (!there) continue;
    const found = await there.universe.molecules({ ids: some.map(({ molecule }) => molecule) });
    for (const wait of some) {
      const needed = found.find(({ molecule }) => molecule === wait.molecule);
      known.set(wait.need, needed?.landed ? null : { ...wait, universe: name, state: needed?.state ?? "unknown" });
    }
  }
  return known;
}

async function withNames<Item extends Circumstances>(
  district: District,
  home: Site,
  items: Item[],
  summaryOf: (item: Item) => MoleculeSummary,
): Promise<Item[]> {
  const waits = await linkedWaits(
    district,
    home,
    items.flatMap((item) => item.waiting_on),
  );
  const ids = items.map(summaryOf).flatMap(({ handed, received }) => [handed?.to, received?.from]);
  const names = await readableNames(district, ids);
  return items.map((item) => {
    const { handed, received } = summaryOf(item);
    const [to, from] = [names.get(handed?.to), names.get(received?.from)];
    const waiting_on = item.waiting_on.flatMap((wait) => (waits.has(wait.need) ? (waits.get(wait.need) ?? []) : wait));
    return { ...item, waiting_on, ...(to && { handed_to: to }), ...(from && { received_from: from }) };
  });
}

async function withNeedsById(district: District, home: Site, move: Move): Promise<Move> {
  if (move.event !== "nucleated") return move;
  const needs: string[] = [];
  for (const need of move.spec.needs) {
    const { universe, molecule } = splitNeed(need);
    const there = universe === undefined ? undefined : await linkedSite(district, home, universe);
    needs.push(there ? `${there.id}:${(await there.universe.molecule({ molecule })).molecule.molecule}` : need);
  }
  return { ...move, spec: { ...move.spec, needs } };
}

/** Tells the other side of a handing at once. If that fails, the sender's next read finds out for itself. */
async function passOn(district: District, home: Site, molecule: MoleculeSummary): Promise<void> {
  if (molecule.state === "collapsed") await withdraw(district, home, molecule);
  const sender = molecule.received && (await siteWithId(district, molecule.received.from));
  if (sender) await settleAll(district, sender);
}

const NEWS: readonly Move["event"][] = ["accepted", "declined", "landed", "collapsed"];

export function withLinkedMolecules(home: Site, district: District): Partial<MoleculeRequests> {
  const { universe } = home;
  const molecule: MoleculeRequests["molecule"] = async (input) => {
    const first = await universe.molecule(input);
    const needed = await universe.molecules({ ids: first.waiting_on.map(({ need }) => need), states: ["frozen"] });
    const read = (await settle(district, home, [first.molecule, ...needed])) ? await universe.molecule(input) : first;
    const [named = read] = await withNames(district, home, [read], (item) => item.molecule);
    return named;
  };
  return {
    molecule,
    molecules: async (input) => {
      await settleAll(district, home);
      return withNames(district, home, await universe.molecules(input), (item) => item);
    },
    appendMoves: async (input) => {
      const moves: Move[] = [];
      for (const move of input.moves) moves.push(await withNeedsById(district, home, move));
      const appended = await universe.appendMoves({ ...input, moves });
      // The append is acknowledged whatever happens here.
      if (moves.some(({ event }) => NEWS.includes(event)))
        await passOn(district, home, appended.molecule).catch(() => {});
      return appended;
    },
    handMolecule: (input) => hand(district, home, input, molecule),
  };
}
