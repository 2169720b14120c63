import { keepNewest } from "../../model/collections.ts";
import type { Signal } from "../envelope.ts";

const MOST_STOPS = 10_000;

/** The latest STOPs. Kafka orders nothing across topics, so there one can come before the work that it is meant for. */
export class Stops {
  readonly #times = new Map<string, number>();

  add({ trace_id, ts }: Signal): void {
    keepNewest(this.#times, trace_id, Date.parse(ts), MOST_STOPS);
  }

  /** What was sent on the trace after its STOP is new work. */
  hasOvertaken({ trace_id, ts }: Signal): boolean {
    const stoppedAt = this.#times.get(trace_id);
    return stoppedAt !== undefined && Date.parse(ts) <= stoppedAt;
  }
}
