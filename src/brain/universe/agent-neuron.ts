// `cosm agent` as a Neuron.
import type { Limits, RunEvent } from "../../agent/index.ts";
import { CosmError } from "../../model/errors.ts";
import type { Neuron } from "../../signals/participants/axon.ts";
import { textIn, textsIn } from "../../signals/participants/payloads.ts";
import { callerIn } from "./effector.ts";

export interface AgentNeuronOptions {
  /** A folder of the workspace whose branch it lands on. */
  cwd: string;
  /** A run acts as `AGENT/CALLER/RUN_ID`. By default COSM_AGENT, or else the user. */
  agent?: string;
  /** A role, or `provider:model`. A task cannot choose it, nor the limits. */
  model?: string;
  limits?: Partial<Limits>;
}

/** Its input is `{ prompt, subjects? }`. The run and its revisions are on the task's trace, and one that does not land is an ERROR. */
export function cosmAgent(options: AgentNeuronOptions): Neuron {
  return async ({ prompt, subjects }, context) => {
    const task = textIn(prompt);
    if (!task) throw new CosmError("usage", "The task has no prompt", 'Send {"prompt": "What to change"}.');
    const onEvent = ({ type, ...facts }: RunEvent): void => {
      if (type !== "call" && type !== "verdict") return;
      // These are for whoever watches, and the run does not depend on them.
      context.emit("CONTEXT_SYNC", { snapshot: { event: `run.${type}`, ...facts } }).catch(() => {});
    };
    const { startRun } = await import("../../agent/index.ts");
    const { run_id, status, reason, landed, changes, answer, usage } = await startRun({
      ...options,
      agent: callerIn(context, options.agent),
      task,
      subjects: textsIn(subjects),
      traceId: context.traceId,
      signal: context.abortSignal,
      onEvent,
    });
    const changed = changes.map(({ address, path }) => address ?? path);
    if (status === "landed") return { run_id, revision: landed, changed, response: answer, usage };
    const message = `${run_id} is ${status}: ${reason?.message}. See: cosm history ${run_id}`;
    return { __error__: true, code: reason?.code ?? status, message };
  };
}
