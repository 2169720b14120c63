import { Radio } from "lucide-react";
import { createContext, memo, type ReactNode, use } from "react";
import { Avatar, Card } from "../../shared/basics.tsx";
import { Ago } from "../../shared/clock.tsx";
import { firstLine } from "../../shared/format.ts";
import { Link } from "../../shared/navigation.tsx";
import { Empty } from "../../shared/states.tsx";
import { phraseOf } from "../fleet/phrases.ts";
import { AddressLink } from "../parts/address.tsx";
import { moleculeHref, proposalHref, revisionHref } from "../routes.ts";
import type { Happening } from "./live.ts";

export const FeedContext = createContext<readonly Happening[]>([]);

const VERBS = new Map([
  ["lease.granted", "leased"],
  ["lease.released", "released"],
  ["lease.broken", "broke the lease on"],
  ["proposal.opened", "opened"],
  ["proposal.commented", "commented on"],
  ["proposal.approved", "approved"],
  ["proposal.changes_requested", "asked for changes to"],
  ["gates.approved", "approved changed gates"],
  ["queue.joined", "queued"],
  ["queue.landed", "passed the queue with"],
  ["queue.refused", "was sent back with"],
  ["queue.cancelled", "took out of the queue"],
  ["queue.claimed", "began to run the queue"],
  ["queue.released", "stopped running the queue"],
  ["prompts.erased", "erased prompts"],
]);

// The other operations are told by the revision that they record.
const TOLD_OPERATIONS = /^(branch|workspace|config|land|op undo)/;

interface Words {
  said: ReactNode;
  detail?: ReactNode;
}

function wordsOfMolecule(event: string, text: (key: string) => string): Words {
  const detail = (
    <Link className="link" href={moleculeHref(text("molecule"))}>
      {[text("title"), text("step")].filter(Boolean).join(": ")}
    </Link>
  );
  return { said: `${phraseOf(event)} a molecule`, detail };
}

function wordsOf({ facts }: Happening): Words {
  const text = (key: string): string => String(facts[key] ?? "");
  const [subject, what = ""] = facts.event.split(".");
  const verb = VERBS.get(facts.event) ?? what.replaceAll("_", " ");
  if (subject === "molecule") return wordsOfMolecule(what, text);
  if (subject === "lease") {
    const detail = what === "broken" ? `It was held by ${text("holder")}` : text("intent");
    return {
      said: (
        <>
          {verb} <AddressLink address={text("address")} />
        </>
      ),
      detail,
    };
  }
  if (subject === "proposal") {
    const link = (
      <Link className="link" href={proposalHref(Number(facts.proposal))}>
        proposal #{text("proposal")}
      </Link>
    );
    return {
      said: (
        <>
          {verb} {link}
        </>
      ),
      detail: text("title"),
    };
  }
  if (subject === "revision") {
    const detail = (
      <Link className="link" href={revisionHref(text("revision"))}>
        {firstLine(text("intent"))}
      </Link>
    );
    return {
      said: (
        <>
          recorded on <code>{text("branch")}</code>
        </>
      ),
      detail,
    };
  }
  if (subject === "evidence") return { said: facts.state === "verified" ? "saw the gates pass" : "saw a gate fail" };
  if (subject === "queue" && facts.branch)
    return {
      said: (
        <>
          {verb} <code>{text("branch")}</code>
        </>
      ),
      detail: text("reason"),
    };
  if (subject === "operation")
    return {
      said: (
        <>
          ran <code>{text("operation")}</code>
        </>
      ),
      detail: text("description"),
    };
  return { said: VERBS.get(facts.event) ?? <code>{facts.event}</code> };
}

export function FeedEntry({ agent, time, said, detail }: Words & { agent: string; time: string }): ReactNode {
  return (
    <li className="feed-entry">
      <Avatar name={agent} />
      <div className="grow">
        <div className="row">
          <span className="grow clip">
            <strong>
              <bdi>{agent}</bdi>
            </strong>{" "}
            {said}
          </span>
          <Ago time={time} />
        </div>
        {detail && <div className="muted small clip">{detail}</div>}
      </div>
    </li>
  );
}

const Entry = memo(({ happening }: { happening: Happening }) => (
  <FeedEntry agent={happening.agent_id} time={happening.time} {...wordsOf(happening)} />
));

export function Feed(): ReactNode {
  const told = use(FeedContext).filter(
    ({ facts }) => facts.event !== "operation.logged" || TOLD_OPERATIONS.test(String(facts.operation)),
  );
  return (
    <Card title="Activity">
      {told.length === 0 ? (
        <Empty icon={Radio} title="Nothing has happened yet">
          Leases, revisions and reviews appear here as they happen.
        </Empty>
      ) : (
        <ol className="feed" aria-label="Activity">
          {told.map((happening) => (
            <Entry key={happening.cursor} happening={happening} />
          ))}
        </ol>
      )}
    </Card>
  );
}
