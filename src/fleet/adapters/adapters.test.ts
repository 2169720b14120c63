import { once } from "node:events";
import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { delimiter, join } from "node:path";
import { afterEach, expect, onTestFinished, test, vi } from "vitest";
import { withModel } from "../../testing/agent.ts";
import { requireProgram } from "../../testing/programs.ts";
import { scratch } from "../../testing/repository.ts";
import { editSum, sumOf } from "../../testing/scripted-models.ts";
import { runStep } from "./index.ts";

afterEach(() => vi.unstubAllEnvs());

const UNKNOWN = { input_tokens: null, output_tokens: null, cost_usd: null };

async function run(step, more = {}) {
  let shown = "";
  const outcome = await runStep({
    step: { id: "one", needs: [], kind: "agent", gates: [], attempts: 1, ...step },
    briefing: "Mend $(it); `now`",
    cwd: scratch(),
    scratch: scratch(),
    agent: "alice/worker",
    traceId: "trc_01KD9X4T7A1G4J7P9S3V5XBDEK",
    env: {},
    egress: "allow",
    signal: new AbortController().signal,
    onOutput: (text) => {
      shown += text;
    },
    ...more,
  });
  return { ...outcome, shown };
}

const shell = (script, ...words) => ({ kind: "command", command: ["sh", "-c", script, "sh", ...words] });

/** Stands in for a maker's program: it keeps its arguments and input, and prints events of the real one's shapes. */
function standIn(name, events, script = "") {
  const folder = scratch();
  writeFileSync(join(folder, "events"), events.map((event) => `${JSON.stringify(event)}\n`).join(""));
  const body = `printf '%s\\n' "$@" > ${folder}/words; cat > ${folder}/input; cat ${folder}/events; ${script}`;
  writeFileSync(join(folder, name), `#!/bin/sh\n${body}\n`, { mode: 0o755 });
  vi.stubEnv("PATH", folder + delimiter + process.env.PATH);
  return (file) => readFileSync(join(folder, file), "utf8");
}

test("a command gets its words and variables as they are, and costs nothing", async () => {
  const outcome = await run({ ...shell('printf "%s|%s" "$1" "$NAME"', "a b; $(c)"), env: { NAME: "`d`" } });
  expect(outcome).toMatchObject({ isFinished: true, answer: "a b; $(c)|`d`", usage: { cost_usd: 0 } });
  expect(await run(shell("echo no >&2; exit 3"))).toMatchObject({
    isFinished: false,
    answer: "no\nsh exited with status 3",
  });
  expect((await run({ kind: "command", command: ["no-such-program"] })).answer).toContain("no such program");
});

test("any command can be an agent, whose usage is unknown unless it tells", async () => {
  const agent = (script) => ({ ...shell(script), kind: "agent", adapter: "command" });
  expect(await run(agent("cat"))).toMatchObject({ answer: "Mend $(it); `now`", usage: UNKNOWN });
  const { usage } = await run(agent(`echo '{"input_tokens": 7, "cost_usd": -1}' > "$COSM_USAGE_FILE"`));
  expect(usage).toEqual({ ...UNKNOWN, input_tokens: 7 });
});

test("a time-out fails the step and an abort is thrown, and each ends what the step started", async () => {
  expect(await run({ ...shell("sleep 60"), timeout_seconds: 0.05 })).toMatchObject({
    isFinished: false,
    answer: expect.stringContaining("limit"),
  });
  const stop = new AbortController();
  let pid = "";
  const onOutput = (text) => {
    pid = text.trim();
    stop.abort(new Error("fenced"));
  };
  await expect(run(shell("sleep 60 & echo $!; wait"), { signal: stop.signal, onOutput })).rejects.toThrow("fenced");
  const state = () => (existsSync(`/proc/${pid}/stat`) ? readFileSync(`/proc/${pid}/stat`, "utf8").split(" ")[2] : "Z");
  await vi.waitFor(() => expect(state()).toBe("Z"), 10_000);
});

test("with egress denied, a step reaches only the ports that the user lets through", async (context) => {
  requireProgram(context, "bwrap");
  const server = createServer((_request, response) => response.end("reached")).listen(0, "127.0.0.1");
  await once(server, "listening");
  onTestFinished(() => server.close());
  const { port } = server.address();
  const script = `fetch("http://127.0.0.1:${port}").then((one) => one.text()).then(console.log, () => console.log("refused"))`;
  const step = { kind: "command", command: [process.execPath, "-e", script] };
  expect((await run(step, { egress: "deny" })).answer).toBe("refused\n");
  vi.stubEnv("COSM_FLEET_OPEN_PORTS", `${port}`);
  expect((await run(step, { egress: "deny" })).answer).toBe("reached\n");
  vi.stubEnv("PATH", scratch());
  expect(await run(step, { egress: "deny" })).toMatchObject({
    isFinished: false,
    answer: expect.stringContaining("Install bubblewrap"),
  });
});

test("our own agent works in the worker's workspace, under its name, and lands nothing", async (context) => {
  const { alice, model } = await withModel(context, [editSum("a + b")]);
  model.configure('[prices."compatible:scripted"]\ninput = 10\noutput = 100\n');
  const cwd = join(scratch(), "work");
  await alice.run("workspace.create", { name: "work", dir: cwd });
  const gist = { title: "Mend the sum", symbols: ["notYetWritten"] };
  const outcome = await run({}, { cwd, gist, env: { COSM_RUN_ID: "mol-1" } });
  expect(JSON.stringify(model.requests[0])).toMatch(/may be involved.*sum\.js#sum/);
  expect(outcome).toMatchObject({ isFinished: true, usage: { input_tokens: 200, output_tokens: 20, cost_usd: 0.004 } });
  expect(readFileSync(join(cwd, "sum.js"), "utf8")).toBe(sumOf("a + b"));
  expect(alice.read("sum.js")).toBe(sumOf("a - b"));
  const [revision] = await alice.universe.log({ agent: "alice", at: { branch: "work" }, limit: 1 });
  expect(revision).toMatchObject({ agent_id: "alice/worker", run_id: "mol-1" });
  expect((await alice.run("lease.list")).leases).toEqual([]);
});

test("a model step is one call, which must give a whole answer and respects a denied network", async (context) => {
  const { model } = await withModel(context, ["A plan.", { text: "A pl", finish: "length" }]);
  const usage = { input_tokens: 100, output_tokens: 10, cost_usd: null };
  expect(await run({ kind: "model" }, { egress: "deny" })).toMatchObject({
    isFinished: true,
    answer: "A plan.",
    usage,
  });
  expect(await run({ kind: "model" })).toMatchObject({ isFinished: false, usage });
  vi.stubEnv("COSM_COMPATIBLE_BASE_URL", "https://models.invalid/v1");
  expect((await run({ kind: "model" }, { egress: "deny" })).answer).toContain("denies the network");
  expect(model.requests).toHaveLength(2);
});

test("Claude Code's answer and cost are read, sub-agents and cached input included", async () => {
  const used = { inputTokens: 5, outputTokens: 2, cacheReadInputTokens: 100, cacheCreationInputTokens: 10 };
  const kept = standIn("claude", [
    { type: "system", subtype: "init", model: "big" },
    { type: "assistant", message: { content: [{ type: "tool_use", name: "Read", input: { file_path: "a" } }] } },
    {
      type: "result",
      subtype: "success",
      is_error: false,
      result: "Mended.",
      total_cost_usd: 0.5,
      modelUsage: { big: used, small: used },
    },
  ]);
  vi.stubEnv("COSM_FLEET_CLAUDE_FLAGS", '["--allowedTools", "Bash(go test *)"]');
  expect(await run({ adapter: "claude" }, { budget: { cost_usd: 2 } })).toEqual({
    isFinished: true,
    answer: "Mended.",
    model: "big",
    usage: { input_tokens: 230, output_tokens: 4, cost_usd: 0.5 },
    shown: '> Read {"file_path":"a"}\n',
  });
  expect(kept("input")).toBe("Mend $(it); `now`");
  expect(kept("words")).toContain("--max-budget-usd=2\n--allowedTools\nBash(go test *)\n");
});

test.for([
  ["claude", [{ type: "result", subtype: "success", is_error: true, result: "No credit" }], "No credit"],
  ["codex", [{ type: "turn.failed", error: { message: "No credit" } }], "No credit"],
  ["gemini", [{ type: "result", status: "error", error: { message: "No credit" } }], "No credit"],
  ["codex", [{ type: "turn.started" }], "did not report success"],
  ["aider", [], "did not finish"],
])("%s has not finished just because it exits with 0", async ([adapter, events, why]) => {
  standIn(adapter, events);
  expect(await run({ adapter })).toMatchObject({
    isFinished: false,
    answer: expect.stringContaining(why),
    usage: UNKNOWN,
  });
});

test("Codex and Gemini tell their last words and their tokens, and no cost", async () => {
  const counts = { input_tokens: 30, output_tokens: 4 };
  const said = (content) => ({ type: "message", role: "assistant", content });
  standIn("codex", [
    { type: "item.completed", item: { type: "agent_message", text: "Mended." } },
    { type: "turn.completed", usage: counts },
  ]);
  const call = { type: "tool_use", tool_name: "replace", parameters: {} };
  standIn("gemini", [
    said("Let me look."),
    call,
    said("Men"),
    said("ded."),
    { type: "result", status: "success", stats: counts },
  ]);
  for (const adapter of ["codex", "gemini"])
    expect(await run({ adapter })).toMatchObject({
      isFinished: true,
      answer: "Mended.",
      usage: { ...counts, cost_usd: null },
    });
});

test("Aider sees the files through git, and leaves nothing of its own in the workspace", async () => {
  const sent = JSON.stringify({
    event: "message_send",
    properties: { prompt_tokens: 9, completion_tokens: 1, cost: 0 },
  });
  const script = `mkdir .aider.tags.cache.v4; for word; do case $word in
    --analytics-log=*) echo '${sent}' > "\${word#*=}";;
    --llm-history-file=*) printf 'LLM RESPONSE now\\nASSISTANT %s\\n' "$(git ls-files)" > "\${word#*=}";; esac; done`;
  standIn("aider", [], script);
  const cwd = scratch();
  writeFileSync(join(cwd, "prices.py"), "");
  const usage = { input_tokens: 9, output_tokens: 1, cost_usd: null };
  expect(await run({ adapter: "aider" }, { cwd })).toMatchObject({ isFinished: true, answer: "prices.py", usage });
  expect(readdirSync(cwd)).toEqual(["prices.py"]);
});
