import { Radio } from "lucide-react";
import type { ReactNode } from "react";
import type { Seen } from "../../src/signals/observing/record.ts";
import type { Progress } from "../../src/signals/observing/runs.ts";
import { Badge, type Tone } from "../shared/basics.tsx";
import { Empty } from "../shared/states.tsx";

const TONES: [RegExp, Tone][] = [
  [/^(AGENT_OUTPUT|FINAL)$/, "good"],
  [/^(TASK|BID)/, "accent"],
  [/^(CLARIFICATION|PERMISSION|ESCALATION|STOP)/, "warn"],
  [/^TOOL_/, "pink"],
  [/^(RECALL|IMPRINT|MEMORY)/, "teal"],
  [/^CONTEXT_SYNC$/, "info"],
];

export const STATE_TONES: Record<Progress, Tone> = {
  running: "accent",
  waiting: "warn",
  done: "good",
  failed: "bad",
  stopped: "plain",
  event: "info",
};

export function toneOf({ type, is_failure }: Pick<Seen, "type"> & Partial<Seen>): Tone {
  return is_failure || type === "ERROR" ? "bad" : (TONES.find(([pattern]) => pattern.test(type))?.[1] ?? "plain");
}

export function TypeBadge({ seen }: { seen: Pick<Seen, "type"> }): ReactNode {
  return <Badge tone={toneOf(seen)}>{seen.type}</Badge>;
}

export function Route({ seen: { from, to } }: { seen: Seen }): ReactNode {
  return (
    <span className="clip route">
      <bdi>{from}</bdi> {to && <span className="muted">→</span>} <bdi>{to}</bdi>
    </span>
  );
}

export function duration(ms: number | undefined): string {
  if (ms === undefined) return "";
  if (ms < 1000) return `${Math.round(ms)} ms`;
  return ms < 120_000 ? `${(ms / 1000).toFixed(1)} s` : `${Math.round(ms / 60_000)} min`;
}

const CLOCK = new Intl.DateTimeFormat("en-GB", {
  hour: "2-digit",
  minute: "2-digit",
  second: "2-digit",
  fractionalSecondDigits: 3,
});

export const clock = (time: number): string => CLOCK.format(time);

export function Silence(): ReactNode {
  return (
    <Empty icon={Radio} title="No Signal yet" command={`cosm dispatch --neuron ID --input '{"prompt": "Hello"}'`}>
      Prism sees what is sent from now on, and takes nothing from anyone.
    </Empty>
  );
}
