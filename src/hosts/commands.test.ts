// The built program, as a host and a person run it.
import { chmodSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { COSM, cosm } from "../testing/cli.ts";
import { revisionsIn } from "../testing/hosts.ts";
import { repository, scratch } from "../testing/repository.ts";

function pathWith(script: string) {
  const PATH = scratch({ cosm: `#!/bin/sh\n${script}\n` });
  chmodSync(join(PATH, "cosm"), 0o755);
  return { env: { PATH } };
}

test("doctor passes a set-up, and gives the fix for each thing that is broken", async () => {
  const alice = await repository();
  const installed = pathWith(`exec "${process.execPath}" "${COSM}" "$@"`);
  expect(cosm(alice.root, ["setup", "claude", "--json"], installed).json().changed).toContain(".mcp.json");
  expect(cosm(alice.root, ["doctor"], installed)).toMatchObject({
    status: 0,
    stdout: expect.stringContaining("No problems."),
  });

  alice.type(".claude/settings.json", '"Stop"', '"Stopped"');
  rmSync(join(alice.root, ".claude/skills"), { recursive: true });
  alice.write({ ".gemini/settings.json": '{"mcpServers": {"cosm": }}' });
  const { status, json } = cosm(alice.root, ["doctor", "--json"], pathWith("echo Broken >&2; exit 1"));
  expect(status).toBe(1);
  expect(json().problems).toMatchObject([
    { check: "mcp", message: expect.stringContaining("does not answer") },
    { check: "claude", message: "hooks: out of date in .claude/settings.json", fix: "cosm setup claude" },
    { check: "claude", message: expect.stringContaining("skills: missing from") },
    { check: "gemini", message: expect.stringContaining("syntax error at line 1") },
  ]);
});

test("a hook never ends with a status that blocks, and its agent's commands carry its name and lineage", async () => {
  const alice = await repository();
  expect(cosm(alice.root, ["hook", "claude"], { input: "{" })).toMatchObject({
    status: 0,
    stderr: expect.stringContaining("is not JSON"),
  });
  expect(cosm(alice.root, ["hook", "claude", "--wrong"]).status).toBe(1);
  const input = JSON.stringify({ session_id: "s", turn_id: "t", prompt: "Go", hook_event_name: "UserPromptSubmit" });
  expect(cosm(alice.root, ["hook", "codex"], { input })).toMatchObject({ status: 0, stdout: "" });
  const env = { CODEX_SESSION_ID: "s", CODEX_THREAD_ID: "s", CLAUDE_CODE_SESSION_ID: "", GEMINI_CLI: "" };
  cosm(alice.root, ["edit", "tax", "--replace", "10", "--with", "2", "-m", "Halve", "--model", "m"], { env });
  expect(await revisionsIn(alice)).toMatchObject([
    { agent_id: expect.stringMatching(/^codex-/), run_id: "t", prompt: "Go", model: "m" },
  ]);
  expect(cosm(alice.root, ["log", "--json"], { env }).json().revisions).toHaveLength(2);
});
