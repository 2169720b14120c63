// The loop behind every command. What comes next is read from the entries alone, so it can start again at any point.
import { asCosmError } from "../model/errors.ts";
import { assertNoSecret } from "../universe/write/checks.ts";
import { makeCall } from "./calls.ts";
import { hasStopped, pendingCalls, resultMessage } from "./conversation.ts";
import { freeLeases, retakeLeases } from "./leases.ts";
import { limitReached, takeStep } from "./model-step.ts";
import { unlessRefused } from "./refused.ts";
import { settle, takeInTarget } from "./settle.ts";
import { type Ending, incomplete, type Sitting } from "./sitting.ts";

/** A failure ends the sitting, and is not thrown: the run is kept, and says why it stopped. */
export async function endingOf(sitting: Sitting, work: () => Promise<Ending>): Promise<Ending> {
  try {
    return await work();
  } catch (cause) {
    if (sitting.parts.signal?.aborted) return incomplete("cancelled", "It was stopped");
    const { code, message, hint, details } = asCosmError(cause);
    return incomplete(details.reason === "quota" ? "quota" : code, `${message.replace(/\.$/, "")}. ${hint}`);
  }
}

async function turn(sitting: Sitting): Promise<Ending> {
  const { run, entries } = sitting;
  if (sitting.parts.ask) sitting.stepsBefore = run.usage.steps;
  for (;;) {
    sitting.parts.signal?.throwIfAborted();
    const [call] = pendingCalls(entries);
    let ending: Ending | undefined;
    if (call) ending = await makeCall(sitting, call);
    else if (hasStopped(entries)) ending = await settle(sitting);
    else {
      ending = limitReached(sitting);
      if (!ending) await takeStep(sitting);
    }
    if (ending) return ending;
  }
}

/** In a chat, a change is due to the latest words. Any that look like a secret would have its revision refused. */
async function takeAsTask({ run }: Sitting, text: string): Promise<void> {
  if (!(await assertNoSecret("the prompt", "", text).then(() => true, unlessRefused))) return;
  run.lineage.prompt = text;
  if (run.changes.length === 0) run.task = text;
}

/** A person's words come before any call that is still waiting. */
export function hear(sitting: Sitting, text: string): void {
  const dropped = pendingCalls(sitting.entries).map((call) => ({ message: resultMessage(call, "Not run.", false) }));
  sitting.checkpoint.claims = 0;
  sitting.save(...dropped, { message: { role: "user", content: text }, pinned: true, event: { type: "person", text } });
}

export async function loop(sitting: Sitting): Promise<Ending> {
  const { run, parts } = sitting;
  let ending = await endingOf(sitting, () => turn(sitting));
  while (parts.ask && !parts.signal?.aborted && ["answered", "incomplete"].includes(ending.status)) {
    // A person may be away for hours.
    await freeLeases(sitting);
    const text = await parts.ask({ ...run, ...ending });
    if (text === undefined) break;
    ending = await endingOf(sitting, async () => {
      await takeAsTask(sitting, parts.redactor.text(text));
      hear(sitting, text);
      // After a conflict the work goes on as it is, and the landing says so.
      await takeInTarget(sitting);
      await retakeLeases(sitting);
      return turn(sitting);
    });
  }
  return ending;
}
