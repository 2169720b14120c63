import { CircleCheck, CircleX, Quote } from "lucide-react";
import type { ReactNode } from "react";
import type { Citation, Claim } from "../../../src/model/molecules/shapes.ts";
import { Badge } from "../../shared/basics.tsx";
import { shortHash } from "../../shared/format.ts";
import { Link } from "../../shared/navigation.tsx";
import { AddressLink, KindIcon } from "../parts/address.tsx";
import { revisionHref } from "../routes.ts";

export function RevisionLink({ revision }: { revision: string }): ReactNode {
  return (
    <Link className="link muted figure" href={revisionHref(revision)} title="The revision">
      <code>{shortHash(revision)}</code>
    </Link>
  );
}

function Cited({ citation }: { citation: Citation }): ReactNode {
  if (citation.kind !== "gate")
    return (
      <>
        <KindIcon kind={citation.kind === "file" ? "File" : "Function"} />
        <AddressLink address={citation.kind === "file" ? citation.path : citation.address} withPath />
      </>
    );
  const [Icon, tone, verdict] = citation.passed ? [CircleCheck, "good", "Passed"] : [CircleX, "bad", "Failed"];
  return (
    <>
      <Icon data-tone={tone} role="img" aria-label={verdict} />
      <code className="clip" title={citation.command}>
        {citation.command}
      </code>
    </>
  );
}

export function Citations({ citations }: { citations: readonly Citation[] }): ReactNode {
  const distinct = new Map(citations.map((citation) => [JSON.stringify(citation), citation]));
  return (
    <ul className="citations" aria-label="Citations">
      {[...distinct].map(([key, citation]) => (
        <li key={key} className="row small">
          <Cited citation={citation} />
          <span className="muted">at</span>
          <RevisionLink revision={citation.revision} />
        </li>
      ))}
    </ul>
  );
}

export function ClaimView({ claim, refusal }: { claim: Claim; refusal?: string }): ReactNode {
  return (
    <div className="claim" data-tone={refusal === undefined ? "accent" : "bad"}>
      <div className="row">
        <Quote data-tone={refusal === undefined ? "accent" : "bad"} />
        <span className="grow prose">{refusal === undefined ? claim.text : <del>{claim.text}</del>}</span>
        {claim.citations.length === 0 && <Badge tone="warn">No source</Badge>}
        <code className="muted figure">{claim.id}</code>
      </div>
      {refusal !== undefined && <p className="muted small prose">{refusal}</p>}
      {refusal === undefined && claim.citations.length > 0 && <Citations citations={claim.citations} />}
    </div>
  );
}
