// The user's own choice of models. Nothing here reads a repository or a universe, so neither can choose an endpoint.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { parse, TomlError } from "smol-toml";
import * as z from "zod";
import { CosmError, systemCode } from "../model/errors.ts";
import { userFolder } from "../model/user-folder.ts";
import { PROTOCOLS } from "./presets.ts";

export const ROLES = [
  "reasoning-high",
  "reasoning-fast",
  "analysis-fast",
  "design-premium",
  "embedding-small",
] as const;
export type Role = (typeof ROLES)[number];

export type Environment = Readonly<Record<string, string | undefined>>;

const dollars = z.number().nonnegative();
/** Dollars for a million tokens. */
const priceSchema = z.strictObject({
  input: dollars,
  output: dollars.optional(),
  cache_read: dollars.optional(),
  cache_write: dollars.optional(),
});
export type Price = z.infer<typeof priceSchema>;

const providerSchema = z.strictObject({
  base_url: z.string().optional(),
  protocol: z.enum(PROTOCOLS).optional(),
  key_env: z
    .string()
    .regex(/^[A-Z_][A-Z0-9_]*$/, "must be the name of an environment variable, not the key")
    .optional(),
});

const byName = <Value>(values: Record<string, Value> = {}): Map<string, Value> => new Map(Object.entries(values));

const fileSchema = z.strictObject({
  retries: z.number().int().min(0).max(20).default(4),
  cache_megabytes: z.number().nonnegative().default(100),
  roles: z.partialRecord(z.enum([...ROLES, "default"]), z.string()).default({}),
  providers: z.record(z.string(), providerSchema).optional().transform(byName),
  prices: z.record(z.string(), priceSchema).optional().transform(byName),
});

export type ModelConfig = z.output<typeof fileSchema> & { file: string; cacheFolder: string; env: Environment };

function contentsOf(file: string): unknown {
  try {
    return parse(new TextDecoder().decode(readFileSync(file)));
  } catch (error) {
    if (systemCode(error) === "ENOENT") return {};
    if (!(error instanceof TomlError)) throw error;
    // The parser's own message quotes the line, which may hold a key.
    throw new CosmError("invalid", `${file} is not valid TOML at line ${error.line}`, "Mend it: see docs/models.md.");
  }
}

export function readConfig(env: Environment = process.env): ModelConfig {
  const file = join(userFolder([env.XDG_CONFIG_HOME, env.APPDATA], ".config"), "models.toml");
  const { data, error } = fileSchema.safeParse(contentsOf(file));
  if (data) return { ...data, file, cacheFolder: userFolder([env.XDG_CACHE_HOME, env.LOCALAPPDATA], ".cache"), env };
  const faults = error.issues.map(({ path, message }) => [path.join("."), message].filter(Boolean).join(": "));
  throw new CosmError("invalid", `${file}: ${faults.join("; ")}`, "Mend it: see docs/models.md.");
}
