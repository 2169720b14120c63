import { setTimeout as sleep } from "node:timers/promises";
import { isatty } from "node:tty";
import { runHook } from "../hosts/hooks/run.ts";
import type { HostName } from "../hosts/names.ts";
import type { Outcome } from "./command.ts";
import { readBytes } from "./read-input.ts";

const DEADLINE_MS = 20_000;

/** The status is always 0: the answer says whether the tool may run, and a failure must not look like a refusal. */
export async function answerHook(host: HostName, cwd: string, named: string | undefined): Promise<Outcome> {
  const deadline = sleep(DEADLINE_MS, undefined, { ref: false });
  const input = isatty(0) ? new Uint8Array() : await readBytes("-", cwd);
  const { answer, failure } = await runHook({ host, input, cwd, named, deadline });
  // What it was waiting for would keep the process alive. Ending at any instant is safe.
  if (failure?.code === "busy") setTimeout(() => process.exit(0), 100);
  if (failure && process.env.COSM_DEBUG) console.error(failure);
  return { text: () => answer && `${answer}\n`, warnings: failure && [failure.message] };
}
