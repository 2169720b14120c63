import type { ReactNode } from "react";
import type { MoleculeEvent } from "../../../src/model/molecules/shapes.ts";
import { Card } from "../../shared/basics.tsx";
import { count, firstLine } from "../../shared/format.ts";
import { FeedEntry } from "../live/feed.tsx";
import { shortPhraseOf } from "./phrases.ts";

function detailOf(event: MoleculeEvent): string {
  if (event.event === "tackled") return `${event.worker.name} on ${event.worker.machine}`;
  const step = "step" in event && (typeof event.step === "string" ? event.step : event.step.id);
  return [step, "claim" in event && event.claim, "reason" in event && firstLine(event.reason)]
    .filter(Boolean)
    .join(": ");
}

export function History({ events, total }: { events: readonly MoleculeEvent[]; total: number }): ReactNode {
  const shown = events.length < total ? `the last ${count(events.length)} of ${count(total)}` : count(total);
  return (
    <Card title="Events" aside={<span className="muted small">{shown}</span>}>
      <ol className="feed history" aria-label="Events">
        {events.toReversed().map((event) => (
          <FeedEntry
            key={event.seq}
            agent={event.agent_id}
            time={event.time}
            said={shortPhraseOf(event.event)}
            detail={detailOf(event)}
          />
        ))}
      </ol>
    </Card>
  );
}
