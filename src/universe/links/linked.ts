// A universe as one caller of a server sees it: with its links, and with answers that cross them.
import { depthAcrossLayers } from "../../graph/layers/depth.ts";
import { addressOf, type Place } from "../../model/code.ts";
import { groupBy, unique } from "../../model/collections.ts";
import { asCosmError, CosmError } from "../../model/errors.ts";
import type { Change, CodeSymbol, Warning } from "../../model/shapes.ts";
import { someOf } from "../../model/text.ts";
import { breakOf, placesAt } from "../breaks.ts";
import { DEFAULT_DEPTH } from "../queries.ts";
import type { Receipt, WriteRequest } from "../requests.ts";
import type { Universe } from "../universe.ts";
import type { Linked, Neighbour, Neighbourhood } from "./index.ts";
import { withJoint } from "./joint.ts";
import { linkedRadius } from "./radius.ts";

const placeOf = ({ path, qualified_name: name }: CodeSymbol): Place => ({ path, name });

/** For each change that users must follow, who they are. They are found in the code as it was before. */
async function followers(
  neighbourhood: Neighbourhood,
  home: Neighbour,
  changes: Change[],
  revision: string,
): Promise<Warning[]> {
  const warnings: Warning[] = [];
  for (const change of changes) {
    const address = change.from ?? change.address ?? "";
    const linked = await linkedRadius(neighbourhood, home, { origins: placesAt(address), revision, depth: 1 });
    for (const [universe, users] of groupBy(linked, (one) => one.universe)) {
      const message = `${address} ${breakOf(change)}, and ${universe} must follow: ${someOf(users.map((one) => one.address))}`;
      warnings.push({ code: "must_follow", address, universe, message });
    }
  }
  return warnings;
}

export function withLinks(universe: Universe, home: Neighbour, neighbourhood: Neighbourhood): Universe {
  const across = (origins: Place[], revision: string, depth?: number): Promise<Linked[]> =>
    linkedRadius(neighbourhood, home, {
      origins,
      revision,
      depth: depth ?? depthAcrossLayers(origins) ?? DEFAULT_DEPTH,
    });

  const other = async (name: string): Promise<Neighbour> => {
    const found = await neighbourhood.find(name);
    if (found && found.name !== home.name) return found;
    if (found) throw new CosmError("invalid", `${name} cannot be linked to itself`, "Name the universe that it uses.");
    throw new CosmError("not_found", `No universe named ${name}`, "It must be on this server, and yours to read.");
  };

  const write = async (request: WriteRequest): Promise<Receipt> => {
    const receipt = await universe.write(request);
    const breaking = receipt.changed ? receipt.changes.filter(breakOf) : [];
    if (breaking.length === 0) return receipt;
    const before = request.options?.dryRun ? receipt.revision : `${receipt.revision}~1`;
    // The write is acknowledged whatever happens here.
    const warnings = await followers(neighbourhood, home, breaking, before).catch((error): Warning[] => [
      { code: "links_unchecked", message: `Linked universes could not be checked (${asCosmError(error).code})` },
    ]);
    return { ...receipt, warnings: [...receipt.warnings, ...warnings] };
  };

  return {
    ...universe,
    write,
    impact: async (input) => {
      const answer = await universe.impact(input);
      return { ...answer, linked: await across([placeOf(answer.symbol)], answer.revision, input.depth) };
    },
    impactOf: async (input) => {
      const answer = await universe.impactOf(input);
      const { symbols, files, removed, revision } = answer;
      const origins = [
        ...symbols.map(placeOf),
        ...files.map((path) => ({ path, name: "" })),
        ...removed.flatMap(placesAt),
      ];
      return { ...answer, linked: await across(origins, revision, input.depth) };
    },
    links: async () => ({
      universe: home.name,
      uses: await neighbourhood.usedBy(home.name),
      used_by: await neighbourhood.usersOf(home.name),
    }),
    link: async (input) => {
      const used = await other(input.universe);
      const edges = await withJoint(home, used, undefined, (joint) => joint.crossings());
      await neighbourhood.setLink(home.name, used.name, true);
      const count = (places: Place[]): number => unique(places.map(addressOf)).length;
      return { users: count(edges.map(({ from }) => from)), used: count(edges.map(({ to }) => to)) };
    },
    unlink: async (input) => neighbourhood.setLink(home.name, (await other(input.universe)).name, false),
  };
}
