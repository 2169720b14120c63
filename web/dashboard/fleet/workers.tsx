import type { ReactNode } from "react";
import type { ListedMolecule } from "../../../src/universe/molecules/index.ts";
import { Agent, Card } from "../../shared/basics.tsx";
import { tokens } from "../../shared/format.ts";
import { Link } from "../../shared/navigation.tsx";
import { moleculeHref } from "../routes.ts";
import { costOf, Liveness } from "./standing.tsx";

function Row({ molecule }: { molecule: ListedMolecule }): ReactNode {
  const { worker, usage } = molecule;
  return (
    <tr>
      <th scope="row">
        <Agent name={worker?.name ?? ""} />
      </th>
      <td className="words clip muted when-wide">
        <bdi>{molecule.role}</bdi> on <bdi>{worker?.machine}</bdi>
      </td>
      <td className="words clip when-wide">
        <Link className="link" href={moleculeHref(molecule.molecule)}>
          <bdi>{molecule.title}</bdi>
        </Link>
      </td>
      <td>
        <Liveness silentMs={molecule.silent_ms} />
      </td>
      <td className="muted when-wide">{tokens(usage.input_tokens)}</td>
      <td className="muted when-wide">{tokens(usage.output_tokens)}</td>
      <td className={usage.cost_usd === null ? "muted" : undefined}>{costOf(molecule)}</td>
    </tr>
  );
}

/** The figures are those of each worker's molecule, with what its earlier workers used. */
export function Workers({ running }: { running: readonly ListedMolecule[] }): ReactNode {
  return (
    <Card title="Workers">
      <div className="capped">
        <table className="spend workers" aria-label="Workers">
          <thead>
            <tr>
              <th>Name</th>
              <th className="words when-wide">Role</th>
              <th className="words when-wide wide">Molecule</th>
              <th className="words state">Live</th>
              <th className="when-wide">Input</th>
              <th className="when-wide">Output</th>
              <th>Cost</th>
            </tr>
          </thead>
          <tbody>
            {running.map((molecule) => (
              <Row key={molecule.molecule} molecule={molecule} />
            ))}
          </tbody>
        </table>
      </div>
    </Card>
  );
}
