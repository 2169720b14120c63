// The ways in which work ends early.
import { CosmError } from "../../model/errors.ts";
import type { Signal } from "../envelope.ts";
import { textIn } from "../participants/payloads.ts";

export const A_DAY_MS = 86_400_000;
const LONGEST_TIMER_MS = 2 ** 31 - 1;

/** Node would run a longer timer at once. */
export function after(ms: number, run: () => void): NodeJS.Timeout {
  return setTimeout(run, Math.min(ms, LONGEST_TIMER_MS));
}

/** For a STOP, a FINAL or an ERROR that came while work on its trace was pending. */
export function endedError({ type, trace_id, payload }: Signal): CosmError {
  const reason = textIn(payload.reason);
  const message = `The trace ${trace_id} ${type === "STOP" ? "was stopped" : "has ended"}${reason ? `: ${reason}` : ""}`;
  const details = { trace_id, stopped: type === "STOP", rollback: payload.rollback === true };
  return new CosmError("incomplete", message, "Dispatch the task again if it is still wanted.", details);
}

/** Whether `error` says that this trace is over, so that there is nobody to tell of it. */
export function isEndOf(error: unknown, traceId: string): boolean {
  return detailOf(error, "stopped") !== undefined && detailOf(error, "trace_id") === traceId;
}

export function closingError(): CosmError {
  return new CosmError("unreachable", "The Dendrite was closed", "Connect again, or close it later.", { closed: true });
}

export function silenceError(who: string, ms: number, details = {}): CosmError {
  const hint = "See who is on the bus with `cosm registry`, or allow more time.";
  return new CosmError("timeout", `No reply from ${who} in ${ms} ms`, hint, details);
}

/** A detail of a CosmError. A project may load its own copy of that class, so `instanceof` would not do. */
export function detailOf(error: unknown, name: string): unknown {
  return (error as Partial<CosmError> | undefined)?.details?.[name];
}
