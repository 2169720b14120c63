// How each role resolves, and whether its model answers.
import { CosmError } from "../model/errors.ts";
import { choiceFor, endpointOf, idFor } from "./choice.ts";
import { type Environment, type ModelConfig, ROLES, type Role, readConfig } from "./config.ts";
import { embedderFor, LOCAL } from "./embedders.ts";
import { modelFor } from "./index.ts";
import { redactorOf } from "./redaction.ts";
import { type Spend, spendOf } from "./spend.ts";

export interface RoleReport {
  role: Role;
  model?: string;
  /** The variable or the setting that chose it. */
  from?: string;
  base_url?: string;
  /** The variable that holds its key, if one is set. */
  key_variable?: string | undefined;
  priced?: boolean;
  problem?: string;
}

async function reportOn(role: Role, config: ModelConfig): Promise<RoleReport> {
  const choice = choiceFor(role, config);
  if (!choice) return { role };
  const chosen = { role, model: choice.id, from: choice.from };
  try {
    if (role === "embedding-small") await embedderFor(choice.id, config);
    if (role === "embedding-small" && choice.id.startsWith(LOCAL)) return { ...chosen, priced: true };
    const { baseUrl, key, keyVariable, price } = endpointOf(choice.id, config);
    return { ...chosen, base_url: baseUrl, key_variable: key && keyVariable, priced: price !== undefined };
  } catch (error) {
    if (!(error instanceof CosmError)) throw error;
    return { ...chosen, problem: `${error.message}. ${error.hint}` };
  }
}

/** It sends nothing. */
export async function describeRoles(env?: Environment): Promise<{ config_file: string; roles: RoleReport[] }> {
  const config = readConfig(env);
  const roles = await Promise.all(ROLES.map((role) => reportOn(role, config)));
  return { config_file: config.file, roles: redactorOf(config).data(roles) };
}

const PROBE = "Answer with one word: ready";

/** Sends one short request, past the cache. */
export async function tryModel(
  roleOrName: string,
  env?: Environment,
): Promise<Spend & { model: string; answer: string }> {
  const config = readConfig(env);
  const id = idFor(roleOrName, config);
  if (id.startsWith(LOCAL) || id === choiceFor("embedding-small", config)?.id) {
    const { vectors, spend } = await (await embedderFor(id, config)).embed([PROBE]);
    return { model: id, answer: `a vector of ${vectors[0]?.length} numbers`, ...spend };
  }
  const { language } = await modelFor(id, { env, cache: false });
  const result = await (await import("ai")).generateText({ model: language, prompt: PROBE, maxOutputTokens: 1000 });
  return { model: id, answer: result.text.trim(), ...spendOf(result) };
}
