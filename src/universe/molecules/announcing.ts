// Each event of a molecule as an event of its universe. These travel far, so they hold names, addresses and hashes, and
// nothing that a person or a program wrote at length.
import { unique } from "../../model/collections.ts";
import type { Molecule, MoleculeEvent } from "../../model/molecules/shapes.ts";
import { queueEvent } from "../../store/events.ts";
import { readMeta } from "../../store/rows.ts";
import type { Db } from "../../store/schema.ts";

const MOST_NAMED = 20;
const short = (text: string): string => Array.from(text.slice(0, 400)).slice(0, 200).join("");

function particulars(event: MoleculeEvent): Record<string, unknown> {
  switch (event.event) {
    case "tackled":
      return { worker: short(event.worker.name) };
    case "step_started":
      return { step: short(event.step) };
    case "step_failed":
      return { step: short(event.step), usage: event.usage };
    case "step_added":
      return { step: short(event.step.id) };
    case "step_recorded": {
      const cited = event.claims.flatMap(({ citations }) => citations);
      const symbols = unique(cited.flatMap((citation) => (citation.kind === "symbol" ? citation.address : [])));
      return {
        step: short(event.step),
        revision: short(event.checkpoint.revision),
        files: event.checkpoint.files.length,
        claims: event.claims.length,
        addresses: symbols.slice(0, MOST_NAMED).map(short),
        usage: event.usage,
      };
    }
    case "claim_refused":
      return { claim: short(event.claim) };
    case "landed":
      return { revision: event.revision && short(event.revision), verified: event.verified };
    case "hand_answered":
      return { outcome: event.outcome };
    default:
      return {};
  }
}

/** `molecule` is as `event` left it. */
export async function announceEvent(db: Db, molecule: Molecule, event: MoleculeEvent): Promise<void> {
  const { state, epoch, seq, hash, steps_recorded, steps_total } = molecule;
  const facts = {
    universe: (await readMeta(db)).get("name"),
    molecule: molecule.molecule,
    title: short(molecule.title),
    ...{ state, epoch, seq, hash, steps_recorded, steps_total },
    ...particulars(event),
  };
  await queueEvent(db, `molecule.${event.event}`, event.agent_id, facts, short(molecule.spec.trace_id));
}
