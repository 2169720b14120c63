import { type DestinationStream, type Logger, pino } from "pino";

export const LOG_LEVELS = ["debug", "info", "warn", "error", "silent"] as const;

export interface LogOptions {
  to: DestinationStream;
  level: (typeof LOG_LEVELS)[number];
}

/** A database's error carries the values of the row that failed, and its connection. Those stay out. */
function faultOf(error: unknown): unknown {
  if (!(error instanceof Error)) return error;
  const { message, stack, cause } = error;
  return { message, stack, code: "code" in error ? error.code : undefined, cause: faultOf(cause) };
}

/** One JSON object a line. */
export function newLog({ to, level }: LogOptions): Logger {
  const formatters = { level: (label: string) => ({ level: label }) };
  return pino({ level, formatters, timestamp: pino.stdTimeFunctions.isoTime, serializers: { err: faultOf } }, to);
}
