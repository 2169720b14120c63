// A dispatched task, followed Signal by Signal.
import type { Signal } from "../envelope.ts";
import type { Task } from "../participants/context.ts";
import type { Hub } from "./actions.ts";
import { isFinalizing, waitingTracesOf } from "./tasks.ts";

/** Yields the task, all that follows on its trace and the questions of its subtasks. It throws what `reply` would. */
export interface Run extends AsyncIterable<Signal> {
  /** Of the first attempt. */
  readonly traceId: string;
  /** The AGENT_OUTPUT, FINAL or ERROR. */
  readonly reply: Promise<Signal>;
}

const MOST_UNREAD = 10_000;
/** How long after the reply the trace's last Signal is waited for. */
const LAST_WORD_MS = 2000;

export async function startRun({ wire, dispatcher }: Hub, task: Task, from: string): Promise<Run> {
  const unread: Signal[] = [];
  const traces = new Set<string>();
  const replies = new Set<string>();
  let isLast: (() => boolean) | undefined;
  let isOver = false;
  let hasFinal = false;
  let timer: NodeJS.Timeout | undefined;
  let wake = (): void => {};

  const end = (): void => {
    isOver = true;
    clearTimeout(timer);
    wire.unlisten(["all"], take);
    wake();
  };
  const take = (signal: Signal): void => {
    const { type, trace_id } = signal;
    const isQuestion = type === "CLARIFICATION" || type === "PERMISSION";
    if (!traces.has(trace_id) && !(isQuestion && waitingTracesOf(signal).some((trace) => traces.has(trace)))) return;
    if (unread.push(signal) > MOST_UNREAD) {
      unread.shift();
      wire.report({ kind: "overflow", message: `The run ${trace_id} is not being read, and lost a Signal` });
    }
    if (isQuestion || type === "AGENT_OUTPUT" || type === "ERROR" || type === "FINAL") replies.add(signal.id);
    hasFinal ||= type === "FINAL";
    if (isLast?.()) end();
    wake();
  };
  // The reply comes by another subscription, which may be ahead of this one or behind it.
  const endAfter = ({ id, type }: Signal): void => {
    isLast = () => replies.has(id) && (hasFinal || type !== "AGENT_OUTPUT" || !isFinalizing(task));
    if (isLast()) end();
    else timer = setTimeout(end, LAST_WORD_MS);
  };
  async function* signals(reply: Promise<Signal>): AsyncGenerator<Signal> {
    while (unread.length > 0 || !isOver) {
      const next = unread.shift();
      if (next) yield next;
      else
        await new Promise<void>((resolve) => {
          wake = resolve;
        });
    }
    await reply;
  }

  await wire.listen(["all"], take);
  return new Promise((resolve, reject) => {
    // Deferred, so that `reply` exists when the first attempt begins.
    const reply = Promise.resolve().then(() =>
      dispatcher.wait({ ...task, onQuestion: task.onQuestion ?? "wait" }, from, ({ trace_id: traceId }) => {
        traces.add(traceId);
        resolve({ traceId, reply, [Symbol.asyncIterator]: () => signals(reply) });
      }),
    );
    reply.then(endAfter, (error) => {
      end();
      reject(error);
    });
  });
}
