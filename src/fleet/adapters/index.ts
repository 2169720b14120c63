// Does one step with what its formula names. Each adapter is loaded only when a step needs it.
import { asCosmError, CosmError } from "../../model/errors.ts";
import { NO_USAGE, UNKNOWN_USAGE } from "../../model/molecules/usage.ts";
import type { StepOutcome, StepRequest } from "./adapter.ts";
import { runCommand } from "./command.ts";
import { ADAPTER_NAMES, type AdapterName } from "./names.ts";

type Adapter = (request: StepRequest) => Promise<StepOutcome>;

const AGENTS: Record<AdapterName, () => Promise<Adapter>> = {
  cosm: async () => (await import("./own-agent.ts")).runOwnAgent,
  claude: async () => (await import("./claude.ts")).runClaude,
  codex: async () => (await import("./codex.ts")).runCodex,
  gemini: async () => (await import("./gemini.ts")).runGemini,
  aider: async () => (await import("./aider.ts")).runAider,
  command: async () => runCommand,
};

async function adapterFor({ kind, adapter = "cosm" }: StepRequest["step"]): Promise<Adapter> {
  if (kind === "command") return runCommand;
  if (kind === "model") return (await import("./model-call.ts")).callModel;
  const name = ADAPTER_NAMES.find((one) => one === adapter);
  if (name) return AGENTS[name]();
  throw new CosmError("usage", `There is no adapter named ${adapter}`, `Choose one of ${ADAPTER_NAMES.join(", ")}.`);
}

/** It throws only when it is aborted. Any other failure, a time-out too, is an outcome. */
export async function runStep(request: StepRequest): Promise<StepOutcome> {
  const { step, signal, onOutput } = request;
  const seconds = step.timeout_seconds;
  const limited = seconds === undefined ? signal : AbortSignal.any([signal, AbortSignal.timeout(seconds * 1000)]);
  const env = { ...request.env, ...step.env };
  try {
    return await (await adapterFor(step))({ ...request, env, signal: limited });
  } catch (error) {
    signal.throwIfAborted();
    const { message, hint } = asCosmError(error);
    const answer = limited.aborted ? `It was stopped at its limit of ${seconds} s` : `${message}. ${hint}`;
    onOutput(`${answer}\n`);
    const mayHaveSpent = limited.aborted && step.kind !== "command";
    return { isFinished: false, answer, usage: mayHaveSpent ? UNKNOWN_USAGE : NO_USAGE };
  }
}
