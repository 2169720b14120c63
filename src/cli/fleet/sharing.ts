// Queueing molecules and handing them between universes, from flags to what is printed.
import { type Fleet, withFleet } from "../../fleet/fleet.ts";
import { moveShared } from "../../fleet/sharing/moves.ts";
import { offerLines } from "../../fleet/sharing/offer.ts";
import { CosmError } from "../../model/errors.ts";
import { commandLine } from "../../model/molecules/spelling.ts";
import { plural } from "../../model/text.ts";
import { type Offer, moleculeOperations as operations } from "../../operations/molecules.ts";
import { runOperation } from "../../operations/operation.ts";
import type { Invocation, Outcome } from "../command.ts";
import { columns, plain } from "../terminal.ts";

type Told = { value: unknown; lines: string[]; status?: number };

function telling({ cwd, agent }: Invocation, work: (fleet: Fleet) => Promise<Told>): Promise<Outcome> {
  return withFleet(cwd, agent, async (fleet) => {
    const { lines, ...rest } = await work(fleet);
    return { ...rest, warnings: fleet.notices, text: () => plain(`${lines.join("\n")}\n`) };
  });
}

const nameIn = ({ given }: Invocation): string[] => [String(given.molecule)];

export function queue(invocation: Invocation): Promise<Outcome> {
  return telling(invocation, async (fleet) => {
    const names = invocation.given.molecules as string[];
    const value = await moveShared(fleet, operations["fleet.queue"], names, (molecules) => ({ molecules }));
    return { value, lines: value.molecules.map(({ molecule }) => `${molecule} is queued.`) };
  });
}

export function hand(invocation: Invocation): Promise<Outcome> {
  return telling(invocation, async (fleet) => {
    const { universe } = invocation.given;
    const value = await moveShared(fleet, operations["fleet.hand"], nameIn(invocation), ([molecule]) => ({
      molecule,
      universe,
    }));
    const said = `${value.molecule} is with ${value.universe}, as ${value.as}. It is completed here when it lands there.`;
    return { value, lines: [said, `Follow it: cosm fleet wait ${value.molecule}`] };
  });
}

async function offerNamed(fleet: Fleet, { given: { molecule } }: Invocation): Promise<Offer> {
  const [offer] = (await runOperation(operations["fleet.inbox"], { molecule }, fleet)).offers;
  if (offer) return offer;
  throw new CosmError("invalid", `${molecule} is not waiting to be accepted`, "List those that are: cosm fleet inbox");
}

const question = (offer: Offer): string[] => [
  ...offerLines(offer),
  "",
  "Once accepted, all this runs on your workers' machines, with their files, tokens and keys.",
  `Accept it:  cosm fleet accept ${offer.molecule} --yes`,
  `Or decline: cosm fleet decline ${offer.molecule} -m REASON`,
];

const offerRow = ({ molecule, from, by, spec }: Offer): string[] => [
  molecule,
  from ?? "(hidden)",
  commandLine([by]),
  plural(spec.steps.length, "step"),
  commandLine([spec.title]),
];

export function inbox(invocation: Invocation): Promise<Outcome> {
  return telling(invocation, async (fleet) => {
    if (invocation.given.molecule !== undefined) {
      const offer = await offerNamed(fleet, invocation);
      return { value: { offers: [offer] }, lines: question(offer) };
    }
    const value = await runOperation(operations["fleet.inbox"], {}, fleet);
    const [first] = value.offers;
    if (!first) return { value, lines: ["No molecule waits to be accepted."] };
    return { value, lines: [...columns(value.offers.map(offerRow)), `Read one: cosm fleet inbox ${first.molecule}`] };
  });
}

export function accept(invocation: Invocation): Promise<Outcome> {
  return telling(invocation, async (fleet) => {
    const offer = await offerNamed(fleet, invocation);
    const { molecule } = offer;
    if (!invocation.given.yes)
      return { value: { molecule, state: "frozen", offer }, lines: question(offer), status: 1 };
    const moved = await moveShared(fleet, operations["fleet.accept"], [molecule], () => ({ molecule }));
    return { value: { ...moved, offer }, lines: [...offerLines(offer), "", `${molecule} is accepted, and queued.`] };
  });
}

export function decline(invocation: Invocation): Promise<Outcome> {
  return telling(invocation, async (fleet) => {
    const { reason } = invocation.given;
    const value = await moveShared(fleet, operations["fleet.decline"], nameIn(invocation), ([molecule]) => ({
      molecule,
      reason,
    }));
    return { value, lines: [`${value.molecule} is declined, and its sender is told why.`] };
  });
}
