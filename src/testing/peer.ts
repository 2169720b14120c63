// The real Python SDK, at the other end of a bus. scripts/with-brokers.mjs installs it.
import { spawn } from "node:child_process";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";
import { afterAll, type TestContext } from "vitest";
import { requireService } from "./programs.ts";

export function peerPython(context: TestContext): string {
  const what = "Cosmonapse (node scripts/with-brokers.mjs npm test, or set COSM_TEST_PEER_PYTHON)";
  return requireService(context, process.env.COSM_TEST_PEER_PYTHON || undefined, what);
}

/** Calls a method of the class in peer.py. One call at a time. */
export type Peer = (method: string, args?: object) => Promise<unknown>;

/** Call at the top of a file. Python is slow to start, so the file's tests share one. */
export function sharedPeer(): (context: TestContext) => Peer {
  let peer: Peer | undefined;
  let stop = () => {};
  afterAll(() => stop());
  return (context) => {
    if (peer) return peer;
    const child = spawn(peerPython(context), [fileURLToPath(new URL("peer.py", import.meta.url))]);
    stop = () => void child.kill("SIGKILL");
    let log = "";
    child.stderr.on("data", (chunk) => {
      log += chunk;
    });
    const lines = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
    peer = async (method, args = {}) => {
      child.stdin.write(`${JSON.stringify([method, args])}\n`);
      const line = await lines.next();
      const { value, error } = line.done ? { value: undefined, error: "Python ended" } : JSON.parse(line.value);
      if (error) throw new Error(`${method}: ${error}\n${log}`);
      return value;
    };
    return peer;
  };
}
