// How a molecule stands, in the words and colours of every view of it.
import {
  Ban,
  CircleCheck,
  CircleDashed,
  CirclePlay,
  Clock,
  GitMerge,
  Inbox,
  type LucideIcon,
  Send,
  Snowflake,
  TriangleAlert,
} from "lucide-react";
import type { ReactNode } from "react";
import type { MoleculeSummary } from "../../../src/model/molecules/shapes.ts";
import {
  HEARTBEAT_MS,
  isAway,
  isUnverified,
  type MoleculeState,
  SILENCE_MS,
} from "../../../src/model/molecules/states.ts";
import { Badge, type Tone } from "../../shared/basics.tsx";
import { countdown, dollars } from "../../shared/format.ts";
import { Link } from "../../shared/navigation.tsx";
import { moleculeHref } from "../routes.ts";

/** A heartbeat is not an event, and nor is what happens in a linked universe. */
export const POLLING = { refetchInterval: HEARTBEAT_MS };

type Look = [name: string, tone: Tone, icon: LucideIcon];

export const STATES: Record<MoleculeState, Look> = {
  pending: ["Pending", "plain", CircleDashed],
  queued: ["Queued", "info", Clock],
  running: ["Running", "accent", CirclePlay],
  frozen: ["Frozen", "teal", Snowflake],
  completed: ["Completed", "good", CircleCheck],
  collapsed: ["Collapsed", "plain", Ban],
};

/** What the state alone does not say. */
export function particularOf(molecule: MoleculeSummary): Look | undefined {
  if (molecule.received?.answer === "awaited") return ["To be accepted", "warn", Inbox];
  if (isAway(molecule)) return [molecule.handed?.outcome === "accepted" ? "Accepted there" : "Offered", "info", Send];
  if (molecule.is_stuck) return ["Stuck", "bad", TriangleAlert];
  if (molecule.landed) return [isUnverified(molecule) ? "Landed unverified" : "Landed", "good", GitMerge];
  return undefined;
}

export function LookBadge({ look }: { look: Look | undefined }): ReactNode {
  return (
    look && (
      <Badge tone={look[1]} icon={look[2]}>
        {look[0]}
      </Badge>
    )
  );
}

export const isLive = (silentMs: number | null): boolean => silentMs !== null && silentMs < SILENCE_MS;

export function Liveness({ silentMs }: { silentMs: number | null }): ReactNode {
  const silence = silentMs !== null && silentMs < 3_600_000 ? `Silent ${countdown(silentMs)}` : "Silent";
  const [words, tone] =
    silentMs === null ? ["By hand", "info"] : isLive(silentMs) ? ["Live", "good"] : [silence, "bad"];
  return (
    <span className="row figure">
      <span className="dot" data-tone={tone} /> {words}
    </span>
  );
}

export function costOf({ usage, is_usage_whole }: Pick<MoleculeSummary, "usage" | "is_usage_whole">): string {
  return dollars(usage.cost_usd) + (usage.cost_usd === null || is_usage_whole ? "" : "+");
}

export function MoleculeLink({ id }: { id: string }): ReactNode {
  return (
    <Link className="link figure" href={moleculeHref(id)}>
      <code>{id}</code>
    </Link>
  );
}
