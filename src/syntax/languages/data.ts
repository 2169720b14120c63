import type { Language } from "../language.ts";
import { config } from "./config/index.ts";
import { proto } from "./proto/index.ts";
import { sql } from "./sql/index.ts";

/** Schemas and configuration, which the graph links code to. */
export const dataLanguages: readonly Language[] = [sql, proto, config];
