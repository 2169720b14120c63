import { setFlagsFromString } from "node:v8";
import { once } from "./collections.ts";

/** Call before work that will take seconds. The command line starts with these off; elsewhere they are the defaults. */
export const useOptimiser = once(() => {
  for (const flag of ["--opt", "--wasm-dynamic-tiering", "--wasm-tier-up"]) setFlagsFromString(flag);
});

const LONG_MS = 1000;

/** For code that every long piece of work passes through again and again. */
export function optimiseIfLong(): void {
  if (performance.now() > LONG_MS) useOptimiser();
}
