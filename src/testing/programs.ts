import type { TestContext } from "vitest";
import { programsOnPath } from "../model/search-path.ts";

/** Skips a test, saying why, where what it needs is missing. In CI it fails instead. */
export function requireService<Found>({ skip }: TestContext, found: Found | undefined, what: string): Found {
  if (found !== undefined) return found;
  if (process.env.CI) throw new Error(`${what} is not installed, and CI must run this test`);
  return skip(`${what} is not installed`);
}

/** The path of the first of these programs that is installed. */
export function requireProgram(context: TestContext, ...names: string[]): string {
  return requireService(context, names.flatMap((name) => programsOnPath(name))[0], names.join(" or "));
}
