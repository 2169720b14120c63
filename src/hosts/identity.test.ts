import { describe, expect, test } from "vitest";
import { agentIn, hook, surroundings } from "../testing/hosts.ts";
import { repository } from "../testing/repository.ts";
import { type McpCall, mcpIdentities, shellIdentity } from "./identity.ts";
import { sessionAgent, subAgent } from "./names.ts";
import { processOf } from "./processes.ts";

const ONE = sessionAgent("claude", "one");
const call = (client: string, meta?: McpCall["meta"]): McpCall => ({ client, tool: "status", input: {}, meta });
const claude = (session: string, pid = process.pid, command = "") =>
  surroundings({ CLAUDE_CODE_SESSION_ID: session, CLAUDE_PID: String(pid) }, [{ command }, { ...processOf(pid) }]);

describe("Claude Code", () => {
  test("a shell is the user's outside a host, and until an agent has come to the workspace", async () => {
    const alice = await repository();
    expect(shellIdentity(alice.root, undefined, claude("one"))).toBeUndefined();
    await agentIn(alice, "one", { prompt_id: "run" }, claude("one")).prompt("Go");
    const lineage = { prompt: "Go", model: "m1", run_id: "run" };
    expect(shellIdentity(alice.root, undefined, claude("one"))).toEqual({ agent: ONE, lineage });
    expect(shellIdentity(alice.root, "bob", claude("one"))).toEqual({ agent: "bob", lineage });
    expect(shellIdentity(alice.root, undefined, claude("two"))?.agent).toBe(sessionAgent("claude", "two"));
    expect(shellIdentity(alice.root, undefined, surroundings({}, [{ ...processOf(process.pid) }]))).toBeUndefined();
  });

  test("an MCP call is from whoever announced it, though the server began in another session", async () => {
    const alice = await repository();
    const identify = mcpIdentities(alice.root, undefined, claude("cleared"));
    const announced = agentIn(alice, "one", {}, claude("one")).sub("s").begin("mcp__cosm__status", {});
    await announced.before();
    expect((await identify(call("claude-code", { "claudecode/toolUseId": announced.id }))).agent).toBe(
      subAgent(ONE, "s"),
    );
    expect((await identify(call("claude-code"))).agent).toBe(ONE);
    expect((await identify(call("a script"))).agent).toMatch(/^a-script-\w{8}$/);
  });

  test("with no hooks, the shell has the server's name even after /clear", async () => {
    const { root } = await repository();
    const { agent } = await mcpIdentities(root, undefined, claude("one"))(call("claude-code"));
    expect([agent, shellIdentity(root, undefined, claude("two"))?.agent]).toEqual([ONE, ONE]);
  });

  test("a session that is resumed while it still runs is a second agent", async () => {
    const alice = await repository();
    const nameIn = async (pid: number) => {
      await agentIn(alice, "one", {}, claude("one", pid)).prompt("Go");
      return shellIdentity(alice.root, undefined, claude("one", pid))?.agent;
    };
    const [first, second] = [await nameIn(process.pid), await nameIn(process.ppid)];
    expect([first, await nameIn(process.pid), await nameIn(process.ppid)]).toEqual([ONE, ONE, second]);
    expect(second).not.toBe(ONE);
  });

  test("sub-agents' shells are told apart by their commands", async () => {
    const alice = await repository();
    const one = agentIn(alice, "one", {}, claude("one"));
    const runnerOf = (line: string) => shellIdentity(alice.root, undefined, claude("one", process.pid, line))?.agent;
    await one.begin("Bash", { command: "cosm status" }).before();
    await one.sub("a").begin("Bash", { command: "cosm show 'tax'" }).before();
    await one.sub("b").begin("Bash", { command: "sh ./script" }).before();
    expect(runnerOf(`bash -c eval 'cosm show '"'"'tax'"'"''`)).toBe(subAgent(ONE, "a"));
    expect(runnerOf("bash -c eval 'sh ./script'")).toBe(subAgent(ONE, "b"));
    expect(runnerOf("bash -c eval 'cosm status'")).toBe(ONE);
    expect(await one.sub("b").begin("Bash", { command: "cosm status" }).before()).toContain(
      `--agent ${subAgent(ONE, "b")}`,
    );
  });
});

test("Codex says who calls in every way in, also from inside another host's shell", async () => {
  const { root } = await repository();
  await hook(root, { session_id: "s", agent_id: "t", turn_id: "run", hook_event_name: "UserPromptSubmit" }, "codex");
  const identity = { agent: subAgent(sessionAgent("codex", "s"), "t"), lineage: { run_id: "run" } };
  const env = { CODEX_SESSION_ID: "s", CODEX_THREAD_ID: "t", CLAUDE_CODE_SESSION_ID: "one" };
  const identify = mcpIdentities(root, undefined, surroundings());
  expect(await identify(call("codex-mcp-client", { sessionId: "s", threadId: "t" }))).toMatchObject(identity);
  const under = (...commands: string[]) =>
    surroundings(
      env,
      commands.map((command) => ({ command })),
    );
  expect(shellIdentity(root, undefined, under("sh -c echo claude", "/bin/codex exec", "claude"))).toEqual(identity);
  expect(shellIdentity(root, undefined, under("claude -p", "/bin/codex"))?.agent).toBe(ONE);
});

test("Gemini CLI is known by its process, whose number another may have later", async () => {
  const { root } = await repository();
  const under = (pid: number, started = "1") =>
    surroundings({ GEMINI_CLI: "1" }, [
      { pid: 3, command: "bash -c cosm hook gemini; exit 0" },
      { pid, started, command: "/bin/node --max-old-space-size=9 /bin/gemini" },
    ]);
  const begin = (session_id: string, pid: number) =>
    hook(root, { session_id, hook_event_name: "BeforeAgent" }, "gemini", under(pid));
  const namesIn = async (here: ReturnType<typeof under>) => [
    shellIdentity(root, undefined, here)?.agent,
    (await mcpIdentities(root, undefined, here)(call("gemini-cli-mcp-client"))).agent,
  ];
  await begin("a", 10);
  await begin("b", 11);
  expect(await namesIn(under(10))).toEqual(Array(2).fill(sessionAgent("gemini", "a")));
  await begin("cleared", 11);
  expect(await namesIn(under(11))).toEqual(Array(2).fill(sessionAgent("gemini", "cleared")));
  const [shell, server] = await namesIn(under(10, "2"));
  expect(shell).toBe(server);
  expect(shell).not.toBe(sessionAgent("gemini", "a"));
});

test("Cursor's conversations share a server, and are told apart by what they announce", async () => {
  const { root } = await repository();
  const identify = mcpIdentities(root, undefined, surroundings());
  for (const symbol of ["a", "b"]) {
    const event = { conversation_id: symbol, hook_event_name: "preToolUse", tool_use_id: "x" };
    await hook(root, { ...event, tool_name: "MCP:show", tool_input: { symbol } }, "cursor");
  }
  const { agent } = await identify({ client: "cursor-vscode", tool: "show", input: { symbol: "a" } });
  expect(agent).toBe(sessionAgent("cursor", "a"));
  expect(shellIdentity(root, undefined, surroundings({ CURSOR_CONVERSATION_ID: "a" }))?.agent).toBe(agent);
});
