import { ArrowLeft, Atom } from "lucide-react";
import type { ReactNode } from "react";
import { Card, Stat } from "../../shared/basics.tsx";
import { count, plural, tokens } from "../../shared/format.ts";
import { Link } from "../../shared/navigation.tsx";
import { Empty, Loaded } from "../../shared/states.tsx";
import { Board } from "../fleet/board.tsx";
import { MoleculeDetail } from "../fleet/detail.tsx";
import { costOf, isLive, POLLING } from "../fleet/standing.tsx";
import { Workers } from "../fleet/workers.tsx";
import { type OutputOf, useOperation } from "../operations.ts";
import { countIn, hrefOf, useView } from "../routes.ts";

const FINISHED_AT_FIRST = 50;

function Fleet({ fleet }: { fleet: OutputOf<"molecule.list"> }): ReactNode {
  const { molecules, total, landed, usage } = fleet;
  if (total === 0)
    return (
      <Card>
        <Empty icon={Atom} title="No molecules yet" command="cosm fleet demo">
          A molecule is a task in steps. Its worker, its cost and the sources of its claims appear here.
        </Empty>
      </Card>
    );
  const running = molecules.filter(({ state }) => state === "running");
  const live = running.filter(({ silent_ms }) => isLive(silent_ms)).length;
  const silent = running.filter(({ silent_ms }) => silent_ms !== null).length - live;
  const stuck = molecules.filter(({ is_stuck }) => is_stuck).length;
  return (
    <>
      <div className="stats">
        <Stat label="Live workers" value={count(live)} note={`${silent === 0 ? "None" : count(silent)} silent`} />
        <Stat
          label="Landed"
          value={count(landed)}
          note={`of ${plural(total, "molecule")}${stuck > 0 ? `, ${count(stuck)} stuck` : ""}`}
        />
        <Stat label="Input tokens" value={tokens(usage.input_tokens)} note={`${tokens(usage.output_tokens)} output`} />
        <Stat
          label="Cost"
          value={costOf(fleet)}
          note={fleet.is_usage_whole ? "of every step" : "Some steps did not say"}
        />
      </div>
      {running.length > 0 && <Workers running={running} />}
      <Board molecules={molecules} />
    </>
  );
}

function FleetList({ finished }: { finished: number }): ReactNode {
  const query = useOperation("molecule.list", { finished }, { ...POLLING, keepsLast: true });
  const older = query.data ? query.data.total - query.data.molecules.length : 0;
  return (
    <div className="page stack">
      <h1>Fleet</h1>
      <Loaded query={query}>{(fleet) => <Fleet fleet={fleet} />}</Loaded>
      {older > 0 && (
        <Link className="button" href={hrefOf({ page: "fleet", limit: finished * 4 })}>
          Show older ({count(older)} finished)
        </Link>
      )}
    </div>
  );
}

function OneMolecule({ molecule }: { molecule: string }): ReactNode {
  return (
    <div className="page stack">
      <Link className="row link muted small back" href={hrefOf({ page: "fleet" })}>
        <ArrowLeft /> Fleet
      </Link>
      <Loaded query={useOperation("molecule.view", { molecule }, POLLING)}>
        {(found) => <MoleculeDetail key={found.molecule.molecule} found={found} />}
      </Loaded>
    </div>
  );
}

export function FleetPage(): ReactNode {
  const { molecule, limit } = useView();
  return molecule ? <OneMolecule molecule={molecule} /> : <FleetList finished={countIn(limit) ?? FINISHED_AT_FIRST} />;
}
