import type { NewTables } from "./definition.ts";

export type VerificationTables = Record<never, never>;

export const VERIFICATION_TABLES: NewTables<VerificationTables> = {};
