// Nothing here sends a request.
import { join, relative } from "node:path";
import { expect, test } from "vitest";
import { refusal, scratch } from "../testing/repository.ts";
import { endpointOf } from "./choice.ts";
import { readConfig } from "./config.ts";
import { keyRedactor, modelFor } from "./index.ts";
import { describeRoles } from "./inspect.ts";

const userWith = (toml: string, env = {}) => ({ XDG_CONFIG_HOME: scratch({ "cosm/models.toml": toml }), ...env });
const modelsOf = async (env: Record<string, string>) => (await describeRoles(env)).roles.map(({ model }) => model);

test("roles fall back on each other, the environment wins, and nothing stands in for embeddings", async () => {
  const toml = '\ufeff[roles]\r\nreasoning-high = "ollama:big"\r\nanalysis-fast = "ollama:small:1b"\r\n';
  const [big, small, other] = ["ollama:big", "ollama:small:1b", "ollama:other"];
  expect(await modelsOf(userWith(toml))).toEqual([big, big, small, big, undefined]);
  expect(await modelsOf(userWith(toml, { COSM_MODEL: other }))).toEqual([big, other, small, big, undefined]);
  expect((await modelsOf(userWith(toml, { COSM_MODEL_REASONING_HIGH: other })))[0]).toBe(other);
  const embedding = 'roles.embedding-small = "ollama:e"';
  expect((await modelsOf(userWith(embedding, { COSM_MODEL_EMBEDDING_SMALL: "none" })))[4]).toBeUndefined();
});

test.each([
  ["reasoning-high", {}, /No model is set.*COSM_MODEL=provider:model.*models\.toml/],
  ["gpt", {}, /names no provider.*openai, anthropic/],
  ["constructor:m", {}, /names no provider/],
  ["groq:m", {}, /GROQ_API_KEY is not set/],
  ["groq:m", { GROQ_API_KEY: "two\nlines" }, /GROQ_API_KEY has spaces/],
  ["compatible:m", {}, /no base URL.*COSM_COMPATIBLE_BASE_URL/],
  ["compatible:m", { COSM_COMPATIBLE_BASE_URL: "https://me:two@example.test" }, /no password/],
])("asking for %s says what to set", async (name, env, expected) => {
  const { message, hint } = await refusal(modelFor(name, { env: userWith("", env) }), "provider");
  expect(`${message} ${hint}`).toMatch(expected);
  expect(message).not.toContain("two");
});

test.each([
  "key = sk-pasted",
  'providers.mine.api_key = "sk-pasted"',
  'providers.mine.key_env = "sk-pasted"',
  'roles.reasoning = "sk-pasted"',
])("a config with %s is refused, and not quoted", async (toml) => {
  const { message } = await refusal(describeRoles(userWith(toml)), "invalid");
  expect(message).toContain("models.toml");
  expect(message).not.toContain("sk-pasted");
});

test("a provider of the user's own has its own key, which is redacted like the others", () => {
  const toml = '[providers.work]\nbase_url = "https://example.test/v1/"\nkey_env = "WORK_KEY"';
  const env = userWith(toml, { WORK_KEY: "work/key-0123456", HF_TOKEN: "hf_0123456789", OLLAMA_API_KEY: "ollama" });
  const expected = { baseUrl: "https://example.test/v1", model: "org/m:free", key: "work/key-0123456" };
  expect(endpointOf("work:org/m:free", readConfig(env))).toMatchObject(expected);
  expect(keyRedactor(env).data({ list: ["work%2Fkey-0123456 hf_0123456789 ollama", 1] })).toEqual({
    list: ["[redacted] [redacted] ollama", 1],
  });
});

test("a proxy that the provider's own tools use is used too", () => {
  const env = userWith("", { ANTHROPIC_API_KEY: "k", ANTHROPIC_BASE_URL: "https://example.test/" });
  expect(endpointOf("anthropic:m", readConfig(env)).baseUrl).toBe("https://example.test/v1");
});

test("a config folder that depends on where the command is run is passed over", () => {
  const [planted, own] = [userWith('roles.default = "ollama:planted"'), userWith("")];
  const config = readConfig({ XDG_CONFIG_HOME: relative(".", planted.XDG_CONFIG_HOME), APPDATA: own.XDG_CONFIG_HOME });
  expect([config.file, config.roles]).toEqual([join(own.XDG_CONFIG_HOME, "cosm", "models.toml"), {}]);
});
