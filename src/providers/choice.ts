// From a role to a model's name, and from that to an endpoint and its key.
import { type ModelConfig, type Price, ROLES, type Role } from "./config.ts";
import { providerError } from "./failures.ts";
import { PRESETS, type Preset } from "./presets.ts";

/** Where a role that is not set turns, in order. Embeddings send all the code away, so nothing stands in for them. */
const FALLBACKS: Record<Role, readonly (Role | "default")[]> = {
  "reasoning-high": ["default", "reasoning-fast", "design-premium", "analysis-fast"],
  "reasoning-fast": ["default", "reasoning-high", "analysis-fast", "design-premium"],
  "analysis-fast": ["default", "reasoning-fast", "reasoning-high", "design-premium"],
  "design-premium": ["reasoning-high", "default", "reasoning-fast", "analysis-fast"],
  "embedding-small": [],
};

const asVariable = (name: string): string => name.toUpperCase().replace(/[^A-Z0-9]/g, "_");
const variableOf = (role: Role | "default"): string =>
  role === "default" ? "COSM_MODEL" : `COSM_MODEL_${asVariable(role)}`;

/** The model's name, and the setting that gave it. `none` turns a role off. */
export function choiceFor(role: Role, { env, roles }: ModelConfig): { id: string; from: string } | undefined {
  for (const candidate of [role, ...FALLBACKS[role]]) {
    const variable = variableOf(candidate);
    const inEnvironment = env[variable]?.trim();
    const id = inEnvironment || roles[candidate]?.trim();
    if (id) return id === "none" ? undefined : { id, from: inEnvironment ? variable : `roles.${candidate}` };
  }
  return undefined;
}

/** A name is given back as it is. */
export function idFor(roleOrName: string, config: ModelConfig): string {
  const role = ROLES.find((one) => one === roleOrName);
  const id = role ? choiceFor(role, config)?.id : roleOrName;
  if (id !== undefined) return id;
  const variable = variableOf(role === "embedding-small" ? role : "default");
  const hint = `Set ${variable}=provider:model, or ${role} under [roles] in ${config.file}. See: cosm models`;
  throw providerError("not_configured", `No model is set for ${role}`, hint);
}

export interface Endpoint {
  /** `provider:model` */
  id: string;
  provider: string;
  model: string;
  protocol: Preset["protocol"];
  baseUrl: string;
  key: string | undefined;
  keyVariable: string | undefined;
  price: Price | undefined;
}

function baseUrlOf(provider: string, preset: Preset | undefined, { env, providers, file }: ModelConfig): string {
  const variable = `COSM_${asVariable(provider)}_BASE_URL`;
  // Anthropic's own tools add the version themselves.
  const usual = preset?.urlVariable && env[preset.urlVariable]?.replace(/\/+$/, "");
  const versioned = usual && preset.protocol === "anthropic" ? usual.replace(/(\/v1)?$/, "/v1") : usual;
  const given = env[variable] || providers.get(provider)?.base_url || versioned || preset?.baseUrl || "";
  if (/^https?:\/\/[^@?#\s]+$/.test(given) && URL.canParse(given)) return given.replace(/\/+$/, "");
  const message = given
    ? `The base URL of ${provider} must start with http:// or https://, and hold no password or query`
    : `${provider} has no base URL`;
  throw providerError("not_configured", message, `Set ${variable}, or providers.${provider}.base_url in ${file}.`);
}

export function endpointOf(id: string, config: ModelConfig): Endpoint {
  const { env, providers, prices } = config;
  const [, provider = "", model = ""] = /^([^:]+):(.+)$/.exec(id) ?? [];
  const [preset, own] = [PRESETS.get(provider), providers.get(provider)];
  if (!preset && !own) {
    const known = [...new Set([...PRESETS.keys(), ...providers.keys()])].join(", ");
    const hint = `Give provider:model, where the provider is one of ${known}; or a role: ${ROLES.join(", ")}.`;
    throw providerError("not_configured", `${id} names no provider's model`, hint);
  }
  const variables = own?.key_env ? [own.key_env] : (preset?.keyVariables ?? []);
  const keyVariable = variables.find((name) => env[name]?.trim()) ?? variables[0];
  const key = (keyVariable && env[keyVariable]?.trim()) || undefined;
  if (key === undefined ? own?.key_env || preset?.needsKey : !/^[!-~]+$/.test(key)) {
    const fault = key ? "has spaces or characters that no key has" : "is not set";
    throw providerError("key", `${keyVariable} ${fault}`, `Set it to your key for ${provider}.`);
  }
  const protocol = own?.protocol ?? preset?.protocol ?? "openai-chat";
  const baseUrl = baseUrlOf(provider, preset, config);
  const price = prices.get(id) ?? prices.get(`${provider}:*`);
  return { id, provider, model, protocol, baseUrl, key, keyVariable, price };
}
