// Five views of one stream of Signals. Its memory is bounded, and so is each answer, whatever the rate.
import type { Signal, SignalType } from "../envelope.ts";
import type { Trouble } from "../synapse/synapse.ts";
import { PRESENCE, type RecordLimits, type Seen, SignalRecord } from "./record.ts";
import {
  type Branch,
  causalTree,
  executionGraph,
  type Progress,
  type RunSummary,
  type Span,
  summaryOf,
} from "./runs.ts";
import { type Participant, Traffic, type Wire } from "./traffic.ts";

const LIMITS: RecordLimits = { signals: 20_000, characters: 16_000_000 };
const SECONDS = 120;
const MOST_ROWS = 100;
const MOST_RUNS = 50;
const MOST_OF_A_RUN = 500;
const MOST_TROUBLES = 20;

export interface Numbers {
  signals: number;
  kept: number;
  failures: number;
  duplicates: number;
  /** Signals in each of the last whole seconds, oldest first. */
  per_second: number[];
  types: [SignalType, number][];
  troubles: (Trouble & { time: number })[];
  trouble_count: number;
}

export interface RunView {
  summary: RunSummary;
  /** How many of its oldest Signals are not in these. */
  left_out: number;
  tree: Branch<Seen>[];
  spans: Branch<Span>[];
}

export interface RecordFilter {
  /** Words, all of which must be somewhere in the Signal, in any letter case. */
  words?: string;
  type?: string;
  /** Only those that came before this serial. */
  before?: number;
}

export class Observatory {
  private readonly record: SignalRecord;
  private readonly traffic = new Traffic();
  private readonly now: () => number;
  private readonly seconds = new Map<number, number>();
  private readonly types = new Map<SignalType, number>();
  private readonly counts = { signals: 0, failures: 0, duplicates: 0, trouble_count: 0 };
  private troubles: Numbers["troubles"] = [];

  constructor(limits: RecordLimits = LIMITS, now: () => number = Date.now) {
    this.record = new SignalRecord(limits);
    this.now = now;
  }

  /** Undefined for a duplicate. */
  add(signal: Signal): Seen | undefined {
    const seen = this.record.add(signal);
    if (!seen) {
      this.counts.duplicates++;
      return undefined;
    }
    const now = this.now();
    const second = Math.floor(now / 1000);
    this.seconds.set(second, (this.seconds.get(second) ?? 0) + 1);
    if (this.seconds.size > SECONDS + 1) this.seconds.delete(this.seconds.keys().next().value as number);
    this.types.set(seen.type, (this.types.get(seen.type) ?? 0) + 1);
    this.counts.signals++;
    this.counts.failures += Number(seen.is_failure);
    this.traffic.add(signal, seen, this.record.causeOf(seen), now);
    return seen;
  }

  report(trouble: Trouble): void {
    this.counts.trouble_count++;
    this.troubles = [{ ...trouble, time: this.now() }, ...this.troubles.slice(0, MOST_TROUBLES - 1)];
  }

  graph(): { participants: Participant[]; wires: Wire[] } {
    return { participants: this.traffic.participants(this.now()), wires: this.traffic.wiresAt(this.now()) };
  }

  numbers(): Numbers {
    const start = Math.floor(this.now() / 1000) - SECONDS;
    const per_second = Array.from({ length: SECONDS }, (_, at) => this.seconds.get(start + at) ?? 0);
    const types = [...this.types].sort(([, left], [, right]) => right - left);
    return { ...this.counts, kept: this.record.size, per_second, types, troubles: this.troubles };
  }

  /** Newest first. */
  runs(state?: Progress): RunSummary[] {
    const found: RunSummary[] = [];
    for (const signals of this.record.runs()) {
      const summary = summaryOf(this.record, signals, MOST_OF_A_RUN);
      if ((state === undefined || summary.state === state) && found.push(summary) === MOST_RUNS) break;
    }
    return found;
  }

  /** By any of its traces. */
  run(traceId: string): RunView | undefined {
    const all = this.record.ofRun(this.record.runOf(traceId));
    if (all.length === 0) return undefined;
    const signals = all.slice(-MOST_OF_A_RUN);
    return {
      summary: summaryOf(this.record, all, MOST_OF_A_RUN),
      left_out: all.length - signals.length,
      tree: causalTree(this.record, signals),
      spans: executionGraph(this.record, signals),
    };
  }

  /** Newest first. Announcements of presence are left out unless their type is asked for. */
  signals({ words = "", type, before = Number.POSITIVE_INFINITY }: RecordFilter = {}): Seen[] {
    const wanted = words.toLowerCase().split(/\s+/).filter(Boolean);
    const found: Seen[] = [];
    for (const { seen, json } of this.record.newestFirst()) {
      if (seen.serial >= before || (type ? seen.type !== type : PRESENCE.includes(seen.type))) continue;
      const text = wanted.length > 0 ? `${seen.from} ${seen.to} ${json}`.toLowerCase() : "";
      if (wanted.every((word) => text.includes(word)) && found.push(seen) === MOST_ROWS) break;
    }
    return found;
  }

  signal(id: string): { seen: Seen; signal: Signal } | undefined {
    for (const { seen, json } of this.record.newestFirst())
      if (seen.id === id) return { seen, signal: JSON.parse(json) };
    return undefined;
  }

  /** All that is kept, oldest first, a Signal to a line. */
  lines(): string {
    return Array.from(this.record.newestFirst(), ({ json }) => `${json}\n`)
      .reverse()
      .join("");
  }
}
