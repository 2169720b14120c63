// One run, as what was asked of whom, and as what caused what.
import { QUESTIONS, REPLIES, type Seen, type SignalRecord, TASKS } from "./record.ts";

export type Progress = "running" | "waiting" | "done" | "failed" | "stopped" | "event";

export interface RunSummary {
  run: string;
  /** Its first Signal that is still kept. */
  first: Seen;
  state: Progress;
  signals: number;
  duration_ms: number;
}

export interface Branch<Node> {
  node: Node;
  depth: number;
}

/** A request with its reply, or an event. */
export interface Span {
  request: Seen;
  state: Progress;
  duration_ms?: number;
}

/** Depth first. A Signal whose parent is unknown is a root, and so is the first of any that form a circle. */
function inTreeOrder(signals: readonly Seen[], parentOf: (seen: Seen) => Seen | undefined): Branch<Seen>[] {
  const children = new Map<Seen, Seen[]>(signals.map((seen) => [seen, []]));
  const roots = signals.filter((seen) => !children.get(parentOf(seen) as Seen)?.push(seen));
  const placed = new Map<Seen, Branch<Seen>>();
  for (const root of [...roots, ...signals]) {
    const pending = [{ node: root, depth: 0 }];
    for (let next = pending.pop(); next; next = pending.pop()) {
      if (placed.has(next.node)) continue;
      placed.set(next.node, next);
      for (const node of children.get(next.node)?.toReversed() ?? []) pending.push({ node, depth: next.depth + 1 });
    }
  }
  return [...placed.values()];
}

export function causalTree(record: SignalRecord, signals: readonly Seen[]): Branch<Seen>[] {
  return inTreeOrder(signals, (seen) => record.causeOf(seen));
}

function stateOf(request: Seen, reply: Seen | undefined, isStopped: boolean): Progress {
  if (!REPLIES[request.type]) return "event";
  if (reply) return reply.is_failure ? "failed" : "done";
  if (isStopped) return "stopped";
  return QUESTIONS.includes(request.type) ? "waiting" : "running";
}

const isSpan = ({ type }: Seen): boolean => type in REPLIES || ["TASK_OFFER", "CONTEXT_SYNC"].includes(type);

export function executionGraph(record: SignalRecord, signals: readonly Seen[]): Branch<Span>[] {
  const replies = new Map<Seen, Seen>();
  const above = new Map<Seen, Seen | undefined>();
  // The requests that lead to the Signal in hand. A task that was resumed ends with the task that resumed it.
  const path: Seen[] = [];
  for (const { node, depth } of causalTree(record, signals)) {
    path.length = depth;
    for (let at = depth - 1; at >= 0; at--) {
      const request = path[at] as Seen;
      if (REPLIES[request.type]?.includes(node.type) && !replies.has(request)) replies.set(request, node);
      if (!QUESTIONS.includes(request.type) && !QUESTIONS.includes(path[at - 1]?.type ?? "TASK")) break;
    }
    above.set(node, path.findLast(isSpan));
    path.push(node);
  }
  const ended = signals.filter(({ type }) => ["STOP", "FINAL", "ERROR"].includes(type));
  const closed = new Set(ended.map(({ trace_id }) => trace_id));
  return inTreeOrder(signals.filter(isSpan), (seen) => above.get(seen)).map(({ node: request, depth }) => {
    const reply = replies.get(request);
    const state = stateOf(request, reply, closed.has(request.trace_id));
    return { depth, node: { request, state, duration_ms: reply && Math.max(0, reply.time - request.time) } };
  });
}

export function summaryOf(record: SignalRecord, signals: readonly Seen[], mostRead: number): RunSummary {
  const [first, last] = [signals[0], signals.at(-1)] as [Seen, Seen];
  const spans = executionGraph(record, signals.slice(-mostRead)).map(({ node }) => node);
  const own = spans.filter(({ request }) => TASKS.includes(request.type) && request.trace_id === first.run);
  const tasks = own.length > 0 ? own : spans.filter(({ request }) => TASKS.includes(request.type));
  const open = (["waiting", "running"] as const).find((state) => spans.some((span) => span.state === state));
  const state = open ?? tasks.at(-1)?.state ?? (signals.some((seen) => seen.is_failure) ? "failed" : "event");
  return { run: first.run, first, state, signals: signals.length, duration_ms: Math.max(0, last.time - first.time) };
}
