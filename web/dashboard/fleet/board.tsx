// Molecules by state.
import { type ReactNode, useState } from "react";
import { isFinished, MOLECULE_STATES, type MoleculeState } from "../../../src/model/molecules/states.ts";
import type { ListedMolecule } from "../../../src/universe/molecules/index.ts";
import { count, firstLine } from "../../shared/format.ts";
import { Link } from "../../shared/navigation.tsx";
import { moleculeHref } from "../routes.ts";
import { Needs } from "./needs.tsx";
import { LookBadge, particularOf, STATES } from "./standing.tsx";

const SHOWN_AT_ONCE = 12;
/** These have a lane even when it is empty, so that the board does not jump about as work moves along. */
const MAIN_STATES: MoleculeState[] = ["pending", "queued", "running", "completed"];

type Others = ReadonlyMap<string, ListedMolecule>;

function Tile({ molecule, others }: { molecule: ListedMolecule; others: Others }): ReactNode {
  const { molecule: id, title, role, state, step, steps_recorded, steps_total, reason } = molecule;
  const particular = particularOf(molecule);
  return (
    <li className="card tile" data-molecule={id}>
      <Link className="tile-title" href={moleculeHref(id)}>
        <bdi>{title}</bdi>
      </Link>
      <div className="muted small clip">
        <code>{id}</code> · <bdi>{role}</bdi>
      </div>
      {!isFinished(molecule) && (
        <div className="row muted small">
          <progress value={steps_recorded} max={steps_total} data-tone={STATES[state][1]} aria-label="Steps recorded" />
          <span className="figure">
            {steps_recorded}/{steps_total}
          </span>
          {state === "running" && <span className="clip">{step}</span>}
        </div>
      )}
      {particular && (
        <div className="row">
          <LookBadge look={particular} />
        </div>
      )}
      {reason && (!particular || molecule.is_stuck) && <div className="muted small clip">{firstLine(reason)}</div>}
      {!isFinished(molecule) && <Needs needs={molecule.needs} waits={molecule.waiting_on} others={others} />}
    </li>
  );
}

function Lane({ state, others }: { state: MoleculeState; others: Others }): ReactNode {
  const [most, setMost] = useState(SHOWN_AT_ONCE);
  const [name, tone, Icon] = STATES[state];
  const all = [...others.values()].filter((one) => one.state === state);
  const latest = all.filter(isFinished).sort((left, right) => right.updated_at.localeCompare(left.updated_at));
  const sorted = [...all.filter((one) => !isFinished(one)), ...latest];
  if (all.length === 0 && !MAIN_STATES.includes(state)) return null;
  return (
    <section className="lane" aria-label={name} data-empty={all.length === 0 || undefined}>
      <h2 className="row">
        <Icon data-tone={tone} /> {name} <span className="muted figure">{count(all.length)}</span>
      </h2>
      <ul>
        {sorted.slice(0, most).map((molecule) => (
          <Tile key={molecule.molecule} molecule={molecule} others={others} />
        ))}
      </ul>
      {all.length > most && (
        <button type="button" className="button" onClick={() => setMost(most * 4)}>
          Show more
        </button>
      )}
    </section>
  );
}

export function Board({ molecules }: { molecules: readonly ListedMolecule[] }): ReactNode {
  const others = new Map(molecules.map((one) => [one.molecule, one]));
  return (
    <div className="board">
      {MOLECULE_STATES.map((state) => (
        <Lane key={state} state={state} others={others} />
      ))}
    </div>
  );
}
