import { spawnSync } from "node:child_process";
import { createRequire } from "node:module";

export const COSM = createRequire(import.meta.url).resolve("#dist/cosm.js");

/** Runs the built command line, as a person's shell would. */
export function cosm(
  cwd: string,
  args: string[],
  { input, env }: { input?: string | Uint8Array; env?: Record<string, string> } = {},
) {
  const clean = Object.fromEntries(Object.entries(process.env).filter(([name]) => !/^COSM_|_COLOR$/.test(name)));
  const { status, stdout, stderr } = spawnSync(process.execPath, [COSM, ...args], {
    cwd,
    input,
    env: { ...clean, ...env },
    encoding: "utf8",
  });
  return { status, stdout, stderr, json: () => JSON.parse(stdout) };
}
