// Real processes, which run the build in dist/.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { text } from "node:stream/consumers";
import { fileURLToPath } from "node:url";
import { onTestFinished } from "vitest";

export const COSM = fileURLToPath(new URL("../../dist/cosm.js", import.meta.url));
export const COUNTING_AGENT = fileURLToPath(new URL("counting-agent.mjs", import.meta.url));
export const KILL_AT_CHANGE = new URL("kill-at-change.mjs", import.meta.url).href;

/** Starts a program that is killed, if it still runs, when the test ends. */
export function start(cwd: string, [program, ...words]: string[], env: Record<string, string> = {}) {
  const child = spawn(program, words, { cwd, env: { ...process.env, ...env }, stdio: ["ignore", "pipe", "pipe"] });
  const ended = Promise.all([once(child, "exit"), text(child.stdout), text(child.stderr)]).then(
    ([[status], stdout, stderr]) => ({ status, stdout, stderr }),
  );
  const kill = () => {
    child.kill("SIGKILL");
    return ended;
  };
  onTestFinished(async () => void (await kill()));
  return { ended, kill };
}
