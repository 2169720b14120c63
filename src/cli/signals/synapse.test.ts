import { spawn } from "node:child_process";
import { once } from "node:events";
import { tmpdir } from "node:os";
import { expect, onTestFinished, test } from "vitest";
import { newSignal } from "../../signals/envelope.ts";
import { testNats } from "../../testing/brokers.ts";
import { COSM, cosm } from "../../testing/cli.ts";
import { joinBus, send } from "../../testing/synapse-contract.ts";

const run = (args: string[], input?: string) => cosm(tmpdir(), args, { input });

test("starts a broker, tells what it has carried, and stops it", async () => {
  const broker = spawn(process.execPath, [COSM, "synapse", "start", "--port", "0", "--namespace", "team", "--json"]);
  onTestFinished(() => void broker.kill());
  const exited = once(broker, "exit");
  const { url } = JSON.parse(String((await once(broker.stdout, "data"))[0]));
  await send((await joinBus(url))[0], "cosmonapse.team.TASK", [1, 2]);
  expect(run(["synapse", "--url", url]).stdout).toMatch(/ is up\n {2}team {2}2 Signals {2}since /);
  expect(run(["synapse", "stop", "--url", url]).status).toBe(0);
  expect(await exited).toEqual([0, null]);
  expect(run(["synapse", "status", "--url", url]).stderr).toContain("cosm synapse start");
});

test("the built command loads the clients of NATS and Kafka", async (context) => {
  const { url, port, stop } = await testNats(context);
  expect(run(["synapse", "status", "--url", url, "--json"]).json()).toEqual({ url, can_replay: false, namespaces: [] });
  await stop();
  const { stderr } = run(["synapse", "status", "--url", `kafka://ann:secret@127.0.0.1:${port}`]);
  expect(stderr).toContain(`Cannot reach kafka://127.0.0.1:${port}: connect ECONNREFUSED`);
});

test("validates standard input, and fails on a warning only when strict", () => {
  const good = JSON.stringify(newSignal("STOP", { rollback: false }));
  expect(run(["signal", "validate", "-"], `${good}\n${good.replace("false", "0")}\n`)).toMatchObject({
    status: 1,
    stdout: `standard input:2: error: payload.rollback must be true or false
standard input:2: warning: id repeats that of line 1
2 Signals: 1 error, 1 warning
`,
  });
  const statuses = [[], ["--strict"]].map(
    (flags) => run(["signal", "validate", "-", ...flags], `[${good},${good}]`).status,
  );
  expect(statuses).toEqual([0, 1]);
});

test("prints the schema of one type", () => {
  expect(run(["signal", "schema", "bid"]).json()).toMatchObject({
    title: "BID",
    $defs: { BID: { required: ["cost"] } },
  });
});
