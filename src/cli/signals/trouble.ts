import type { Trouble } from "../../signals/synapse/synapse.ts";
import { errorColours, plain } from "../terminal.ts";

const QUIET_MS = 1000;

/** By default it tells of each kind at most once a second, so that one broken client cannot fill a log. */
export function troublePrinter(quietMs = QUIET_MS): (trouble: Trouble) => void {
  const told = new Map<string, number>();
  // A command that runs for long must outlive whatever was reading its log.
  process.stderr.on("error", () => undefined);
  return ({ kind, message }) => {
    if (Date.now() - (told.get(kind) ?? 0) < quietMs) return;
    told.set(kind, Date.now());
    process.stderr.write(`${errorColours.yellow("warning:")} ${plain(message)}\n`);
  };
}
