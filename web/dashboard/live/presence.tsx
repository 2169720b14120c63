import type { ReactNode } from "react";
import { Avatar } from "../../shared/basics.tsx";
import { plural } from "../../shared/format.ts";
import { Link } from "../../shared/navigation.tsx";
import { hrefOf } from "../routes.ts";
import { type LiveLease, useLeases } from "./live.ts";

export const holdersOf = (leases: readonly LiveLease[] = []): string[] =>
  [...new Set(leases.map(({ agent_id }) => agent_id))].sort();

export function Faces({ agents, most }: { agents: readonly string[]; most: number }): ReactNode {
  return (
    <span className="faces">
      {agents.slice(0, most).map((name) => (
        <Avatar key={name} name={name} />
      ))}
      {agents.length > most && <span className="pill">+{agents.length - most}</span>}
    </span>
  );
}

/** Who is at work, on every page. */
export function Presence(): ReactNode {
  const agents = holdersOf(useLeases());
  return (
    agents.length > 0 && (
      <Link className="row when-wide" href={hrefOf({})}>
        <Faces agents={agents} most={5} />
        <span className="unseen">{plural(agents.length, "agent")} at work</span>
      </Link>
    )
  );
}
