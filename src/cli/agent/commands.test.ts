import { spawn } from "node:child_process";
import { text } from "node:stream/consumers";
import { expect, test } from "vitest";
import { withModel } from "../../testing/agent.ts";
import { COSM, start } from "../../testing/processes.ts";
import { DONE, editSum, sumOf, TASK } from "../../testing/scripted-models.ts";

test("a run that is killed is continued, and one that is incomplete exits 1", async (context) => {
  const { alice, model } = await withModel(context, [editSum("a + b")]);
  const cosm = (...words: string[]) => start(alice.root, [process.execPath, COSM, ...words]);
  const first = cosm("agent", TASK);
  model.steps.push(() => first.kill().then(() => DONE));
  await first.ended;
  expect((await cosm("history").ended).stdout).toMatch(/interrupted +applied +1 step/);
  const limited = await cosm("continue", "--max-steps", "1", "--json").ended;
  expect([limited.status, JSON.parse(limited.stdout).error]).toMatchObject([
    1,
    { code: "incomplete", details: { run: { reason: { code: "step_limit" } } } },
  ]);
  const raised = await cosm("continue", "--max-steps", "2").ended;
  expect(raised).toMatchObject({
    status: 0,
    stdout: expect.stringMatching(/^Landed run-\w+ on main as \w+ · verified/),
  });
  expect(alice.read("sum.js")).toBe(sumOf("a + b"));
});

test("a chat reads a pipe, and the model's text stays text", async (context) => {
  const { alice } = await withModel(context, ["\x1b[2JIt subtracts.\r\nLanded it", editSum("a + b")]);
  const chat = spawn(process.execPath, [COSM, "chat"], { cwd: alice.root });
  chat.stdin.end(`What does sum do?\r\n\n${TASK}\n`);
  const printed = await text(chat.stdout);
  expect(printed).toContain("│ \\x1b[2JIt subtracts.\n│ Landed it\n");
  expect(printed).toMatch(/^Landed run-/m);
  expect(alice.read("sum.js")).toBe(sumOf("a + b"));
});
