// Which model a step of our own is given.
import { CosmError } from "../../model/errors.ts";
import { choiceFor, endpointOf, idFor } from "../../providers/choice.ts";
import { ROLES, readConfig } from "../../providers/config.ts";
import type { StepRequest } from "./adapter.ts";

/** For a user who has chosen none: it costs nothing, and sends no code away. */
export const LOCAL_MODEL = "ollama:qwen3:8b";

export const LOCAL_MODEL_HINT = `That is the fleet's default model. Start Ollama and run ollama pull qwen3:8b, or choose another: cosm models`;

/** The worker itself calls the model, from outside the namespace, so a denied network is kept to here. */
export function modelNameFor({ step: { model = "reasoning-high" }, egress }: StepRequest): string {
  const config = readConfig();
  const role = ROLES.find((one) => one === model);
  const id = role && !choiceFor(role, config) ? LOCAL_MODEL : idFor(model, config);
  const { hostname } = new URL(endpointOf(id, config).baseUrl);
  if (egress === "allow" || /^(localhost|127\.\d+\.\d+\.\d+|\[::1\])$/.test(hostname)) return id;
  const message = `This molecule denies the network, and ${id} is at ${hostname}`;
  throw new CosmError("forbidden", message, "Give it a model on this machine, such as ollama:qwen3:8b.");
}
