import { CircleCheck, CircleDashed, CirclePlay, type LucideIcon } from "lucide-react";
import type { ReactNode } from "react";
import type { Molecule, StepState } from "../../../src/model/molecules/shapes.ts";
import { assignmentLines, commandLine, spelt } from "../../../src/model/molecules/spelling.ts";
import { Badge, Card, Facts, type Tone } from "../../shared/basics.tsx";
import { Notice } from "../../shared/states.tsx";
import { Citations, ClaimView } from "./claims.tsx";

const STATUSES: Record<StepState["status"], [LucideIcon, Tone]> = {
  waiting: [CircleDashed, "plain"],
  running: [CirclePlay, "accent"],
  recorded: [CircleCheck, "good"],
};

const code = (lines: readonly string[]): ReactNode =>
  lines.length > 0 && <code className="prose">{lines.join("\n")}</code>;

function Instructions({ step }: { step: StepState }): ReactNode {
  const facts = {
    After: spelt(step.needs.join(", ")),
    Runs: step.command && code([commandLine(step.command)]),
    Prompt: step.prompt && <div className="prose prompt">{spelt(step.prompt)}</div>,
    Environment: code(assignmentLines(step.env)),
    Writes: step.output && code([commandLine([step.output])]),
    Gates: code(step.gates.map(commandLine)),
  };
  return <Facts facts={facts} />;
}

function StepView({ step, refusals }: { step: StepState; refusals: Molecule["refusals"] }): ReactNode {
  const [Icon, tone] = STATUSES[step.status];
  return (
    <li className="step" data-status={step.status}>
      <Icon data-tone={tone} role="img" aria-label={step.status} />
      <div className="row wrap">
        <h3 className="clip">
          <bdi>{step.title ?? step.id}</bdi>
        </h3>
        {step.title && <code className="muted">{step.id}</code>}
        <span className="grow" />
        {step.failures > 0 && (
          <Badge tone="warn">
            {step.failures} of {step.attempts} attempts failed
          </Badge>
        )}
        <Badge>{[step.adapter ?? step.kind, step.model].filter(Boolean).join(" · ")}</Badge>
      </div>
      <Instructions step={step} />
      {step.feedback && (
        <Notice tone="warn">
          <pre className="prose small capped">{step.feedback}</pre>
        </Notice>
      )}
      {step.claims.map((claim) => (
        <ClaimView key={claim.id} claim={claim} />
      ))}
      {refusals.map(({ claim, reason, agent_id }) => (
        <ClaimView key={claim.id + reason} claim={claim} refusal={`Refused by ${agent_id}: ${reason}`} />
      ))}
      {step.evidence && (
        <details>
          <summary className="muted small link">Evidence</summary>
          <pre className="evidence prose capped">{spelt(step.evidence)}</pre>
        </details>
      )}
    </li>
  );
}

export function Steps({ molecule }: { molecule: Molecule }): ReactNode {
  const { steps, steps_recorded, steps_total, refusals, spec, citations } = molecule;
  const aside = <span className="muted small">{`${steps_recorded} of ${steps_total} recorded`}</span>;
  return (
    <>
      <Card title="Steps" aside={aside}>
        <ol className="rows" aria-label="Steps">
          {steps.map((step) => (
            <StepView key={step.id} step={step} refusals={refusals.filter((one) => one.step === step.id)} />
          ))}
        </ol>
      </Card>
      {spec.gates.length > 0 && (
        <Card title="Acceptance gates">
          <div className="padded">
            {citations.length > 0 ? <Citations citations={citations} /> : code(spec.gates.map(commandLine))}
          </div>
        </Card>
      )}
    </>
  );
}
