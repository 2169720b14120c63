import { spawn } from "node:child_process";
import { once } from "node:events";
import { tmpdir } from "node:os";
import { text } from "node:stream/consumers";
import { expect, onTestFinished, test } from "vitest";
import { axon } from "../../signals/participants/axon.ts";
import { testBroker } from "../../testing/brokers.ts";
import { COSM } from "../../testing/cli.ts";
import { hang, testBus } from "../../testing/dendrites.ts";

async function system() {
  const bus = await testBus((await testBroker()).url);
  const dendrite = await bus.join(
    axon({ id: "echo", capabilities: ["say"], neuron: (input) => input }),
    axon({ id: "broken", neuron: () => Promise.reject(new Error("no\u001b[2J")) }),
    axon({ id: "slow", neuron: hang }),
    axon({
      id: "asker",
      neuron: async (_, { ask, permit }) => [
        await ask("Which?\u001b[2J"),
        await permit("push", { scope: { to: "a" } }),
      ],
    }),
  );
  /** The participants are in this process, so it must not block. */
  const start = (words: string, input = "") => {
    const env = { ...process.env, COSM_SYNAPSE: bus.url, COSM_NAMESPACE: bus.namespace, NO_COLOR: "1" };
    const child = spawn(process.execPath, [COSM, ...words.split(" ")], { env, cwd: tmpdir() });
    onTestFinished(() => void child.kill("SIGKILL"));
    child.stdin.end(input);
    const ended = Promise.all([text(child.stdout), text(child.stderr), once(child, "exit")]);
    const done = ended.then(([stdout, stderr, [status]]) => ({
      stdout,
      stderr,
      status,
      json: () => JSON.parse(stdout),
    }));
    return { child, done };
  };
  return { bus, dendrite, start, run: (words: string, input?: string) => start(words, input).done };
}

test("dispatches in each of the three ways, and lists who is there", async () => {
  const { run, bus } = await system();
  expect((await run('dispatch --neuron echo --input {"q":"hé"}')).stdout).toBe('{\n  "q": "hé"\n}\n');
  const offered = await run(
    "dispatch --capability say --offer --bidding 10 --input - --subscribe --json",
    '\uFEFF{"n":1}\r\n',
  );
  const { signal, signals } = offered.json();
  expect(signal.payload.output).toEqual({ n: 1 });
  expect(signals.map(({ type }: { type: string }) => type).join(" ")).toBe(
    "TASK_OFFER BID TASK_AWARDED AGENT_OUTPUT FINAL",
  );
  const sent = (await run("dispatch --capability say --send --json")).json().signal;
  expect((await bus.seen("FINAL", 3)).trace_id).toBe(sent.trace_id);
  expect((await run("registry --capability say")).stdout).toBe("echo  neuron  say\n");
});

test("an ERROR, a time-out and Ctrl-C exit 1, and bad input exits 2", async () => {
  const { run, start, bus } = await system();
  const interrupted = start("dispatch --neuron slow");
  await bus.seen("TASK");
  interrupted.child.kill("SIGINT");
  expect([(await interrupted.done).status, (await bus.seen("STOPPED")).payload.cancelled]).toEqual([1, 1]);
  expect(await run("dispatch --neuron broken")).toMatchObject({
    status: 1,
    stderr: expect.stringContaining("no\\x1b[2J"),
  });
  const failed = await run("dispatch --neuron broken --json");
  expect([failed.status, failed.json().signal.type]).toEqual([1, "ERROR"]);
  expect((await run("dispatch --neuron nobody --timeout 0.01 --json")).json().error.code).toBe("timeout");
  expect((await run("dispatch --neuron echo --input [1]")).status).toBe(2);
  expect((await run("dispatch --neuron echo --retries 0.5")).status).toBe(2);
  expect((await run("answer NOSUCH --json")).json().error.code).toBe("not_found");
});

test("answers by flags what was asked before it started", async () => {
  const { run, dendrite, bus } = await system();
  const { signal } = (await run("dispatch --neuron asker --json")).json();
  await dendrite.dispatchAndWait({ neuron: "asker" });
  expect((await run("answer --text trunk --json")).json().error.code).toBe("ambiguous");
  expect((await run(`answer ${signal.id.slice(-8)} --text trunk`)).stdout).toContain("asker asks: Which?\\x1b[2J");
  expect((await run("answer --grant --ttl 60 --wait 10")).status).toBe(0);
  expect((await bus.seen("FINAL")).payload.result).toEqual({ value: ["trunk", true] });
  expect(bus.all("PERMISSION_DECISION")[0]?.payload).toEqual({ granted: true, ttl_ms: 60_000 });
});

test("asks a person, and again after a reply that decides nothing", async () => {
  const { run, dendrite, bus } = await system();
  const reply = dendrite.call("asker");
  await bus.seen("CLARIFICATION");
  const { stdout, stderr } = await run("answer", "trunk\r\nmaybe\r\nn\r\n");
  expect([await reply, stdout]).toEqual([{ value: ["trunk", false] }, "Answered 2 questions.\n"]);
  expect(stderr).toContain('asker asks permission to: push\n  scope: {"to":"a"}\n');
  const asked = await run("dispatch --neuron asker --on-question ask", "a\nonce\n");
  expect(asked.json()).toEqual({ value: ["a", true] });
});
