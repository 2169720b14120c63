// Handing a molecule to a linked universe. No transaction spans two universes, so the sender's `handed` event comes first
// and says all that must follow. `settle` does what is still undone, and any server may run it any number of times.
import { CosmError } from "../../model/errors.ts";
import { newMoleculeId } from "../../model/molecules/names.ts";
import type { MoleculeSummary, Move } from "../../model/molecules/shapes.ts";
import { isAway } from "../../model/molecules/states.ts";
import { someOf } from "../../model/text.ts";
import { type District, linkedSite, type Site, siteWithId } from "./district.ts";
import type { Appended, MoleculeRequests } from "./index.ts";

/** Who passes on an answer. The names of the other universe's people stay there. */
const COURIER = "topocosm";
/** From one universe, so that no sender can bury an inbox. */
const MOST_AWAITED = 50;

type Answer = Omit<Extract<Move, { event: "hand_answered" }>, "event">;

/** Another server got there first. */
function unlessOvertaken(error: unknown): undefined {
  if (error instanceof CosmError && ["stale", "exists"].includes(error.code)) return undefined;
  throw error;
}

async function deliver(home: Site, from: string, id: string, there: Site): Promise<void> {
  const { molecule, events } = await home.universe.molecule({ molecule: id });
  const handed = events.findLast((event) => event.event === "handed");
  if (!handed) return;
  const added = events.flatMap((event) => (event.event === "step_added" ? event.step : []));
  const { trunk } = await there.universe.info();
  const spec = { ...molecule.spec, steps: [...molecule.spec.steps, ...added], needs: [], target: trunk };
  const moves: Move[] = [{ event: "nucleated", spec, from }];
  // The spec was checked for secrets when it was made.
  await there.universe
    .appendMoves({ agent: handed.agent_id, molecule: handed.as, moves, allowSecrets: true })
    .catch(unlessOvertaken);
}

/** A refusal's reason was written for the sender. That of a collapse was not, and may quote the other's code. */
function answerOf({ received, landed, state, reason }: MoleculeSummary): Answer | undefined {
  if (received?.answer === "awaited") return undefined;
  if (received?.answer === "declined") return { outcome: "declined", reason: `Declined: ${reason}`, verified: false };
  if (landed) return { outcome: "landed", reason: "It has landed there", verified: landed.verified };
  if (state === "collapsed") return { outcome: "collapsed", reason: "It was accepted, and collapsed", verified: false };
  return { outcome: "accepted", reason: "Accepted by a linked universe", verified: false };
}

const UNDELIVERED: Answer = { outcome: "declined", reason: "It could not be delivered", verified: false };

/** The universe that a molecule was handed to, and what that has of it. */
async function counterpart(
  district: District,
  home: Site,
  { to, as }: NonNullable<MoleculeSummary["handed"]>,
): Promise<{ there: Site; from: string; copy?: MoleculeSummary } | undefined> {
  const [there, from] = [await siteWithId(district, to), await district.idOf(home.name)];
  if (!there || !from) return undefined;
  const [copy] = await there.universe.molecules({ ids: [as] });
  return { there, from, copy };
}

async function hear(district: District, home: Site, sent: MoleculeSummary): Promise<Answer | undefined> {
  const found = sent.handed && (await counterpart(district, home, sent.handed));
  // A universe that is deleted may yet be restored.
  if (!found) return undefined;
  const { there, from, copy } = found;
  if (copy) return copy.received?.from === from ? answerOf(copy) : UNDELIVERED;
  if (!(await district.linkedTo(home.name)).includes(there.name)) return UNDELIVERED;
  await deliver(home, from, sent.molecule, there);
  return undefined;
}

/** Brings those of `molecules` that are away up to date. Gives whether any has changed. */
export async function settle(district: District, home: Site, molecules: readonly MoleculeSummary[]): Promise<boolean> {
  let isChanged = false;
  for (const sent of molecules.filter(isAway)) {
    const answer = await hear(district, home, sent);
    if (!answer || answer.outcome === sent.handed?.outcome) continue;
    const moves: Move[] = [{ event: "hand_answered", ...answer }];
    await home.universe
      .appendMoves({ agent: COURIER, molecule: sent.molecule, moves, after: sent.hash })
      .catch(unlessOvertaken);
    isChanged = true;
  }
  return isChanged;
}

export async function settleAll(district: District, home: Site): Promise<void> {
  await settle(district, home, await home.universe.molecules({ states: ["frozen"] }));
}

/** Takes a collapsed molecule out of the inbox that it waits in. Once accepted, it is the other universe's. */
export async function withdraw(district: District, home: Site, { handed }: MoleculeSummary): Promise<void> {
  const found = handed && (await counterpart(district, home, handed));
  if (found?.copy?.received?.answer !== "awaited" || found.copy.received.from !== found.from) return;
  const moves: Move[] = [{ event: "declined", reason: "Its sender has withdrawn it" }];
  await found.there.universe
    .appendMoves({ agent: COURIER, molecule: found.copy.molecule, moves, after: found.copy.hash })
    .catch(unlessOvertaken);
}

/** `read` gives a molecule with its linked needs resolved. */
export async function hand(
  district: District,
  home: Site,
  input: Parameters<MoleculeRequests["handMolecule"]>[0],
  read: MoleculeRequests["molecule"],
): Promise<Appended> {
  const there = await linkedSite(district, home, input.universe);
  const { molecule, waiting_on } = await read({ molecule: input.molecule });
  if (isAway(molecule) && molecule.handed?.to === there.id) return { molecule, events: [] };
  if (waiting_on.length > 0) {
    const message = `${molecule.molecule} still needs ${someOf(waiting_on.map((wait) => wait.molecule))}`;
    throw new CosmError("invalid", message, "Its needs do not go with it. Hand it on when they have landed.");
  }
  const from = await district.idOf(home.name);
  const frozen = await there.universe.molecules({ states: ["frozen"] });
  if (
    frozen.filter(({ received }) => received?.answer === "awaited" && received.from === from).length >= MOST_AWAITED
  ) {
    const message = `${there.name} has yet to answer ${MOST_AWAITED} molecules from ${home.name}`;
    throw new CosmError("too_large", message, "Wait for its admin, or withdraw some: cosm fleet collapse ID");
  }
  const moves: Move[] = [{ event: "handed", to: there.id, as: newMoleculeId() }];
  const appended = await home.universe.appendMoves({ agent: input.agent, molecule: molecule.molecule, moves });
  await settle(district, home, [appended.molecule]);
  return appended;
}
