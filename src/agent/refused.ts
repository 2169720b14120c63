import { CosmError } from "../model/errors.ts";

/** For what is only a help, and may be refused. */
export function unlessRefused(error: unknown): undefined {
  if (error instanceof CosmError) return undefined;
  throw error;
}
