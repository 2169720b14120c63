// A revision in a list, and where it came from.
import { GitMerge, Sparkles } from "lucide-react";
import type { ReactNode } from "react";
import type { Revision } from "../../../src/index.ts";
import { Avatar, Badge, Facts } from "../../shared/basics.tsx";
import { Ago } from "../../shared/clock.tsx";
import { count, dollars, firstLine, shortHash } from "../../shared/format.ts";
import { Link } from "../../shared/navigation.tsx";
import { hrefOf, revisionHref } from "../routes.ts";
import { ChangeStateBadges } from "./change-state.tsx";

export function RevisionSummary({ revision }: { revision: Revision }): ReactNode {
  return (
    <>
      <Avatar name={revision.agent_id} />
      <div className="grow">
        <div className="clip">
          <strong>{firstLine(revision.intent)}</strong>
        </div>
        <div className="muted small clip">
          <bdi>{revision.agent_id}</bdi> · <Ago time={revision.time} />
        </div>
      </div>
    </>
  );
}

export function RevisionRow({ revision }: { revision: Revision }): ReactNode {
  return (
    <li>
      <Link className="row-link" href={revisionHref(revision.revision)}>
        <RevisionSummary revision={revision} />
        <span className="row when-wide">
          {revision.parents.length > 1 && <Badge icon={GitMerge}>merge</Badge>}
          {revision.model && (
            <Badge tone="accent" icon={Sparkles}>
              {revision.model}
            </Badge>
          )}
          <ChangeStateBadges state={revision.state} flags={revision.flags} />
          <span className="price muted small figure">
            {revision.cost_usd !== undefined && dollars(revision.cost_usd)}
          </span>
        </span>
        <code className="muted">{shortHash(revision.revision)}</code>
      </Link>
    </li>
  );
}

export function Lineage({ revision }: { revision: Revision }): ReactNode {
  const { agent_id: by, prompt, model, run_id: run, trace_id: trace, tokens, cost_usd: cost } = revision;
  const others = (filter: "by" | "model" | "run", value: string | undefined): ReactNode =>
    value && (
      <Link className="link" href={hrefOf({ page: "revisions", [filter]: value })}>
        {value}
      </Link>
    );
  const facts = {
    State: revision.state,
    Agent: others("by", by),
    Prompt: prompt && <blockquote className="prompt prose">{prompt}</blockquote>,
    Model: others("model", model) ?? "unknown",
    Run: others("run", run),
    Trace: trace && <code>{trace}</code>,
    Tokens: tokens === undefined ? "unknown" : count(tokens),
    Cost: dollars(cost),
    Revision: (
      <Link className="link" href={revisionHref(revision.revision)}>
        <code>{shortHash(revision.revision)}</code>
      </Link>
    ),
  };
  return <Facts facts={facts} />;
}
