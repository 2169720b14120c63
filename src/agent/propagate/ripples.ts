// The contracts that the trunk's revisions changed, and the dependants that have not followed.
import { groupBy, unique } from "../../model/collections.ts";
import { CosmError } from "../../model/errors.ts";
import type { Change, Revision } from "../../model/shapes.ts";
import { breakOf } from "../../universe/breaks.ts";
import type { Query } from "../../universe/requests.ts";
import type { Universe } from "../../universe/universe.ts";

export interface Contract {
  /** As it was before. */
  address: string;
  /** Such as "has a new signature". */
  change: string;
  /** Where it is now, and how it is declared, unless it is gone. */
  now?: { address: string; signature: string };
  patch: string;
}

/** What one revision asks of one universe. */
export interface Ripple {
  revision: string;
  intent: string;
  /** Left out for the universe that made the change. */
  linked?: string;
  contracts: Contract[];

  dependants: string[];
}

/** Further back than this, a change has been dealt with some other way. */
const MOST_REVISIONS = 200;

/** The trunk's own heads after `from`, newest first. A landing is one of them, and stands for all that it brought. */
export async function* headsSince(universe: Universe, agent: string, from?: string): AsyncGenerator<Revision> {
  let next = await universe.revisionOf({ revision: "HEAD" });
  // `from` may be off that line, as a revision is once git has committed it.
  const earlier =
    from === undefined ? [] : await universe.log({ agent, at: { revision: from }, limit: MOST_REVISIONS });
  const done = new Set(earlier.map(({ revision }) => revision));
  for (let count = 0; count < MOST_REVISIONS && !done.has(next); count++) {
    const [head] = await universe.log({ agent, at: { revision: next }, limit: 1 });
    const [parent] = head?.parents ?? [];
    if (!head || !parent) return;
    yield head;
    next = parent;
  }
}

/** `addresses` in the order of a plan. Those that are gone are left out. */
export async function inDependencyOrder(universe: Universe, agent: string, addresses: string[]): Promise<string[]> {
  const present: string[] = [];
  for (const address of addresses) {
    await universe.impactOf({ agent, targets: [address], depth: 1, limit: 1 }).then(
      () => present.push(address),
      (error) => {
        if (!(error instanceof CosmError) || error.code !== "not_found") throw error;
      },
    );
  }
  // Code outside any symbol has its file's path, which in a plan would bring every symbol of the file.
  const [symbols, files] = [present.filter((one) => one.includes("#")), present.filter((one) => !one.includes("#"))];
  const { steps } = symbols.length > 0 ? await universe.plan({ agent, targets: symbols, depth: 1 }) : { steps: [] };
  const ordered = steps.flatMap((step) => step.symbols.map(({ address }) => address));
  return [...ordered.filter((address) => symbols.includes(address)), ...files];
}

async function contractOf(universe: Universe, query: Query, change: Change): Promise<Contract> {
  const { op, path, from, address = "", patch = "" } = change;
  const contract = { address: from ?? address, change: breakOf(change) ?? "", patch };
  if (op === "removed") return contract;
  const name = address.slice(path.length + 1);
  const { results } = await universe.search({ ...query, query: name, by: "name", paths: [path], limit: 20, offset: 0 });
  return { ...contract, now: { address, signature: results.find((one) => one.address === address)?.text ?? "" } };
}

export async function ripplesOf(universe: Universe, agent: string, head: Revision): Promise<Ripple[]> {
  const { revision, intent, parents: [before] = [] } = head;
  const changes = await universe.diff({ agent, from: before, to: revision, withPatches: true });
  const contracts: Contract[] = [];
  for (const change of changes.filter(breakOf))
    contracts.push(await contractOf(universe, { agent, at: { revision } }, change));
  if (contracts.length === 0) return [];
  // A dependant that has been edited since, as by the same revision, has had its turn.
  const { trunk } = await universe.info();
  const since = await universe.diff({ agent, from: before, to: trunk });
  const touched = new Set(since.flatMap(({ path, address = path, from = address }) => [address, from]));
  const uses: { linked?: string; address: string; contract: Contract }[] = [];
  for (const contract of contracts) {
    const query = { agent, at: { revision: before }, targets: [contract.address], depth: 1 };
    const { impact, linked = [] } = await universe.impactOf(query);
    for (const { address } of impact) if (!touched.has(address)) uses.push({ address, contract });
    for (const { address, universe: name } of linked) uses.push({ linked: name, address, contract });
  }
  const own = uses.filter(({ linked }) => linked === undefined);
  // This universe comes first: what it lands may change further contracts.
  return [...groupBy(unique([...own, ...uses]), ({ linked }) => linked)].map(([linked, some]) => ({
    revision,
    intent,
    linked,
    contracts: unique(some.map(({ contract }) => contract)),
    dependants: unique(some.map(({ address }) => address)),
  }));
}
