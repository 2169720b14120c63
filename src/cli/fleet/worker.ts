// A worker's process. What it prints is what its tmux session shows.
import { TICKET } from "../../fleet/launch.ts";
import { work } from "../../fleet/worker.ts";
import { CosmError } from "../../model/errors.ts";
import type { Outcome } from "../command.ts";
import { stopSignal } from "../stop-signal.ts";
import { plain } from "../terminal.ts";

export async function runWorker(): Promise<Outcome> {
  const ticket = process.env[TICKET];
  if (!ticket) throw new CosmError("usage", "A worker is not started by hand", "Use: cosm fleet tackle MOLECULE");
  // A step's programs are not workers, and their tmux is not the fleet's.
  for (const name of [TICKET, "TMUX", "TMUX_PANE"]) Reflect.deleteProperty(process.env, name);
  const onOutput = (text: string): void => void process.stdout.write(plain(text.replaceAll("\r\n", "\n")));
  await work(JSON.parse(ticket), { signal: stopSignal(), onOutput });
  return { text: () => "" };
}
