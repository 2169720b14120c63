import { Hourglass, KeyRound, Unlink } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Agent, Badge, Card, hueOf, IconButton } from "../../shared/basics.tsx";
import { useNow } from "../../shared/clock.tsx";
import { Confirm } from "../../shared/dialog.tsx";
import { count, countdown } from "../../shared/format.ts";
import { Empty, Loading } from "../../shared/states.tsx";
import { useAction } from "../operations.ts";
import { AddressLink } from "../parts/address.tsx";
import { useMay } from "../session.ts";
import type { LiveLease } from "./live.ts";

const SHOWN_AT_FIRST = 8;

export function Countdown({ lease }: { lease: LiveLease }): ReactNode {
  const ttlMs = lease.ttl_seconds * 1000;
  const leftMs = Math.max(0, Math.min(ttlMs, lease.endsAt - useNow(1000)));
  return (
    <span className="row hued" style={hueOf(lease.agent_id)} title="Time left, unless it is renewed">
      <span className="meter">
        <span style={{ width: `${(100 * leftMs) / ttlMs}%` }} />
      </span>
      <span className="countdown muted small figure" role="timer">
        {countdown(leftMs)}
      </span>
    </span>
  );
}

function BreakLease({ lease, onClose }: { lease: LiveLease; onClose(): void }): ReactNode {
  const breaking = useAction("lease.break");
  return (
    <Confirm
      label="Break this lease?"
      verb="Break the lease"
      work={breaking}
      onConfirm={() => breaking.mutate({ symbols: [lease.address] }, { onSuccess: onClose })}
      onClose={onClose}
    >
      <strong>{lease.agent_id}</strong> loses its claim on <code>{lease.address}</code>, and any agent may then take it.
      No code changes.
    </Confirm>
  );
}

function Row({ lease, onBreak }: { lease: LiveLease; onBreak?(): void }): ReactNode {
  return (
    <li className="lease">
      <Agent name={lease.agent_id} />
      <AddressLink address={lease.address} withPath />
      <div className="lease-intent row">
        <span className="small clip" title={lease.intent}>
          {lease.intent || <span className="muted">No intent given</span>}
        </span>
        {lease.waiting.length > 0 && (
          <span className="row" title={`Waiting: ${lease.waiting.join(", ")}`}>
            <Badge tone="warn" icon={Hourglass}>
              {lease.waiting.length} waiting
            </Badge>
          </span>
        )}
      </div>
      <div className="lease-time row">
        <Countdown lease={lease} />
        {onBreak && <IconButton icon={Unlink} label={`Break the lease on ${lease.address}`} onClick={onBreak} />}
      </div>
    </li>
  );
}

const contestedFirst = (left: LiveLease, right: LiveLease): number =>
  right.waiting.length - left.waiting.length || left.agent_id.localeCompare(right.agent_id, "en", { numeric: true });

export function Leases({ leases }: { leases: LiveLease[] | undefined }): ReactNode {
  const [doomed, setDoomed] = useState<LiveLease>();
  const [isWhole, setWhole] = useState(false);
  const mayBreak = useMay("admin");
  const sorted = leases?.toSorted(contestedFirst) ?? [];
  // The question is about one agent's lease, and must not stay open over the next holder's.
  const isStillHeld = sorted.some(
    ({ address, agent_id }) => address === doomed?.address && agent_id === doomed.agent_id,
  );
  if (doomed && !isStillHeld) setDoomed(undefined);
  const toggle = sorted.length > SHOWN_AT_FIRST && (
    <button type="button" className="button" onClick={() => setWhole(!isWhole)}>
      {isWhole ? "Show fewer" : `Show all ${count(sorted.length)}`}
    </button>
  );
  return (
    <Card title="Who holds what" aside={toggle}>
      {leases === undefined && <Loading />}
      {leases?.length === 0 && (
        <Empty icon={KeyRound} title="Nobody holds a lease" command='cosm lease acquire SYMBOL -m "What for"'>
          An agent claims a symbol before it edits it, and appears here with its intent.
        </Empty>
      )}
      <ul className="leases rows" aria-label="Leases">
        {sorted.slice(0, isWhole ? undefined : SHOWN_AT_FIRST).map((lease) => (
          <Row key={lease.address} lease={lease} onBreak={mayBreak ? () => setDoomed(lease) : undefined} />
        ))}
      </ul>
      {doomed && <BreakLease lease={doomed} onClose={() => setDoomed(undefined)} />}
    </Card>
  );
}
