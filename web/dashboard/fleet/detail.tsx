import type { ReactNode } from "react";
import type { Molecule } from "../../../src/model/molecules/shapes.ts";
import { assignmentLines } from "../../../src/model/molecules/spelling.ts";
import { isAway } from "../../../src/model/molecules/states.ts";
import { Agent, Badge, Card, Facts } from "../../shared/basics.tsx";
import { Ago } from "../../shared/clock.tsx";
import { count, tokens } from "../../shared/format.ts";
import { Notice } from "../../shared/states.tsx";
import { type OutputOf, useOperation } from "../operations.ts";
import { AddressLink } from "../parts/address.tsx";
import { RevisionLink } from "./claims.tsx";
import { History } from "./history.tsx";
import { Needs } from "./needs.tsx";
import { costOf, Liveness, LookBadge, MoleculeLink, particularOf, STATES } from "./standing.tsx";
import { Steps } from "./steps.tsx";

type Found = OutputOf<"molecule.view">;

const MOST_FILES = 100;
const LINKED = "a linked universe";

function Heading({ molecule }: { molecule: Molecule }): ReactNode {
  return (
    <>
      <h1>
        <bdi>{molecule.title}</bdi> <span className="muted number figure">{molecule.molecule}</span>
      </h1>
      <div className="row wrap">
        <LookBadge look={STATES[molecule.state]} />
        <LookBadge look={particularOf(molecule)} />
        <Agent name={molecule.created_by} />
        <span className="muted clip">
          made it from <code>{molecule.spec.formula}</code> for <code>{molecule.spec.target}</code>
        </span>
        <Ago time={molecule.created_at} />
        {molecule.landed?.revision && (
          <span className="muted small">
            · landed as <RevisionLink revision={molecule.landed.revision} />
          </span>
        )}
      </div>
    </>
  );
}

/** Why it is not going on, and what would change that. */
function Standstill({ molecule, received_from, handed_to }: Found): ReactNode {
  const id = molecule.molecule;
  if (molecule.received?.answer === "awaited")
    return (
      <Notice tone="warn">
        <strong>Handed here from {received_from ?? LINKED}.</strong> Its commands and prompts would run on this
        universe's machines. Nothing does until an admin has read them: <code>cosm fleet accept {id}</code>
      </Notice>
    );
  if (isAway(molecule))
    return <Notice>Handed to {handed_to ?? LINKED}. It is completed here when it lands there.</Notice>;
  return (
    molecule.reason && (
      <Notice tone={molecule.is_stuck ? "bad" : "plain"}>
        <div className="prose capped">{molecule.reason}</div>
        {molecule.state === "frozen" && <code className="muted">cosm fleet thaw {id}</code>}
      </Notice>
    )
  );
}

function About({ molecule, silent_ms, waiting_on }: Found): ReactNode {
  const all = useOperation("molecule.list", {}).data?.molecules ?? [];
  const { worker, usage, spec, needs } = molecule;
  const dependants = all.filter((one) => one.needs.includes(molecule.molecule));
  const variables = assignmentLines(spec.variables);
  const facts = {
    Role: molecule.role,
    Worker: worker && `${worker.name} on ${worker.machine}`,
    Heartbeat: molecule.state === "running" && <Liveness silentMs={silent_ms} />,
    Tokens: `${tokens(usage.input_tokens)} in, ${tokens(usage.output_tokens)} out`,
    Cost: costOf(molecule),
    Network: spec.egress === "deny" ? "Denied" : "Allowed",
    Needs: needs.length > 0 && molecule.state !== "collapsed" && (
      <Needs needs={needs} waits={waiting_on} others={new Map(all.map((one) => [one.molecule, one]))} />
    ),
    "Needed by":
      dependants.length > 0 &&
      dependants.map((one) => (
        <div key={one.molecule} title={one.title}>
          <MoleculeLink id={one.molecule} />
        </div>
      )),
    Variables: variables.length > 0 && <pre className="prose capped">{variables.join("\n")}</pre>,
    Trace: <code>{spec.trace_id}</code>,
  };
  return (
    <Card title="About">
      <div className="padded">
        <Facts facts={facts} />
      </div>
    </Card>
  );
}

function ChangedFiles({ molecule: { checkpoint, landed } }: { molecule: Molecule }): ReactNode {
  if (!checkpoint || checkpoint.files.length === 0) return null;
  const { files, revision } = checkpoint;
  return (
    <Card title="Changed files" aside={<RevisionLink revision={landed?.revision ?? revision} />}>
      <ul className="rows capped" aria-label="Changed files">
        {files.slice(0, MOST_FILES).map(({ path, before, after }) => (
          <li key={path} className="list-row row">
            <AddressLink address={path} isAbsent={(landed ? after : before) === null} />
            {before === null && <Badge tone="good">added</Badge>}
            {after === null && <Badge tone="bad">removed</Badge>}
          </li>
        ))}
        {files.length > MOST_FILES && <li className="list-row muted">and {count(files.length - MOST_FILES)} more</li>}
      </ul>
    </Card>
  );
}

export function MoleculeDetail({ found }: { found: Found }): ReactNode {
  const { molecule, events } = found;
  return (
    <>
      <Heading molecule={molecule} />
      <Standstill {...found} />
      <div className="columns">
        <div className="stack">
          <Steps molecule={molecule} />
          <ChangedFiles molecule={molecule} />
        </div>
        <div className="stack">
          <About {...found} />
          <History events={events} total={molecule.seq} />
        </div>
      </div>
    </>
  );
}
