// What every bus is opened with, and the errors that all of them give.
import { CosmError } from "../../model/errors.ts";
import type { SynapseOptions, Trouble } from "./synapse.ts";

export const DEFAULT_HOST = "127.0.0.1";
export const DEFAULT_PORT = 7070;
export const DEFAULT_SYNAPSE_URL = `cosmo://${DEFAULT_HOST}:${DEFAULT_PORT}`;
export const MAX_PENDING_BYTES = 16 * 1024 * 1024;

export type Report = (trouble: Trouble) => void;

export interface Settings {
  /** With no password in it. */
  url: string;
  report: Report;
  maxPendingBytes: number;
  timeoutMs: number;
}

export const reasonOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));

/** Never throws, since it is called from the loops that read sockets. */
export function reporter(onTrouble: SynapseOptions["onTrouble"]): Report {
  const warned = new Set<string>();
  const warnOnce = ({ kind, message }: Trouble): void => {
    if (!warned.has(kind)) process.emitWarning(message, { type: "SynapseWarning", code: kind });
    warned.add(kind);
  };
  return (trouble) => {
    try {
      (onTrouble ?? warnOnce)(trouble);
    } catch (error) {
      warnOnce({ kind: "handler", message: `onTrouble threw: ${reasonOf(error)}` });
    }
  };
}

export function closedError(url: string): CosmError {
  return new CosmError("unreachable", `The connection to ${url} was closed`, "Connect again, or close it later.");
}

export function unreachableError(url: string, reason: string): CosmError {
  const hint = url.startsWith("cosmo:")
    ? "Start a broker with `cosm synapse start`, or name another bus with --url or COSM_SYNAPSE."
    : "Check that the server is running, and that the URL is right.";
  return new CosmError("unreachable", `Cannot reach ${url}: ${reason}`, hint);
}

export function noReplayError(url: string): CosmError {
  return new CosmError("usage", `${url} keeps no Signals to replay`, "Leave out replay, or use a kafka:// bus.");
}

/** Gives up waiting when the bus has had its time. The work itself goes on. */
export function inTime<Result>(work: Promise<Result>, { url, timeoutMs }: Settings): Promise<Result> {
  return new Promise((resolve, reject) => {
    const timer = setTimeout(() => reject(unreachableError(url, `no answer in ${timeoutMs} ms`)), timeoutMs);
    work.then(resolve, reject).finally(() => clearTimeout(timer));
  });
}
