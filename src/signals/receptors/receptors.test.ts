import { randomUUID } from "node:crypto";
import { request } from "node:http";
import { PassThrough } from "node:stream";
import { expect, onTestFinished, test, vi } from "vitest";
import { axon, chatReceptor, cliReceptor, connectDendrite, httpReceptor } from "../index.ts";

async function hosting(...receptors) {
  const dendrite = await connectDendrite({ url: `memory://${randomUUID()}` });
  onTestFinished(() => dendrite.close({ graceMs: 0 }));
  const tasks = [];
  const neuron = async (input, { ask, permit, abortSignal }) => {
    tasks.push({ input, abortSignal });
    if (input.prompt === "fail") throw new Error("No such luck");
    if (input.prompt === "hang") return new Promise(() => {});
    if (input.prompt === "book")
      return `${await ask("Which night?")}: ${await permit("charge", { scope: { euros: 9 } })}`;
    return { response: `heard ${input.prompt}` };
  };
  await dendrite.host(axon({ id: "desk", neuron }), ...receptors);
  return { dendrite, tasks };
}

function terminal() {
  const [input, output] = [new PassThrough(), new PassThrough({ encoding: "utf8" })];
  let said = "";
  output.on("data", (text) => {
    said += text;
  });
  return { input, output, until: (text) => vi.waitFor(() => expect(said).toContain(text), 10_000).then(() => said) };
}

const post = (url, body, headers = {}) => fetch(url, { method: "POST", body: JSON.stringify(body), headers });

test("the REPL takes lines in order, asks questions, and outlives a failure and bad JSON", async () => {
  const { input, output, until } = terminal();
  const { tasks } = await hosting(cliReceptor({ id: "shell", neuron: "desk", input, output }));
  input.end('\ufeffhello\r\n\r\nfail\n{oops\nbook\nMonday\nmaybe\nYES\n:watch \u001b[2J\n:send {"prompt": "last"}\n');
  const said = await until("Sent as trc_");
  expect(said).toMatch(/^heard hello\ndesk failed .*No such luck\n.*\nThat is not a JSON object\n/);
  const permission = 'desk asks to charge {"euros":9}. Yes or no?\n';
  expect(said).toContain(`desk asks: Which night?\n${permission}${permission}Monday: true\n  TASK `);
  expect(said).toContain("heard \\x1b[2J");
  await vi.waitFor(() => expect(tasks.at(-1).input).toEqual({ prompt: "last" }), 10_000);
});

test("at a terminal, :stop stops a running task, and what is typed ahead answers nothing", async () => {
  const { input, output, until } = terminal();
  Object.assign(output, { isTTY: true });
  const { tasks } = await hosting(cliReceptor({ id: "shell", neuron: "desk", input, output }));
  input.write("hang\n");
  await vi.waitFor(() => expect(tasks).toHaveLength(1));
  input.write(":stop\n");
  await until("It was stopped");
  input.write("book\n");
  await until("Which night?");
  input.write("Monday\nyes\nyes");
  expect(await until("Yes or no?")).toContain("That was not sent");
  input.write("no\n");
  await until("Monday: false");
});

test("words meant for a question that somebody else has answered start no task", async () => {
  const { input, output, until } = terminal();
  const { dendrite, tasks } = await hosting(cliReceptor({ id: "shell", neuron: "desk", input, output }));
  input.write("book\nMonday\n");
  await until("Yes or no?");
  const ended = new Promise((resolve) => dendrite.on("FINAL", resolve));
  await dendrite.answer((await dendrite.openQuestions({ waitMs: 20 }))[0], { granted: false });
  await ended;
  input.write("yes\n");
  await until("Monday: false");
  expect(tasks).toHaveLength(1);
});

test("HTTP gives all three dispatches, and a task's questions", async () => {
  const door = httpReceptor({ id: "door", neuron: "desk", port: 0 });
  await hosting(door);
  const tasks = `${door.url}/tasks`;
  expect(await (await post(tasks, { prompt: "hé" })).json()).toMatchObject({ output: { response: "heard hé" } });
  expect((await post(`${tasks}?mode=send`, {})).status).toBe(202);
  const streamed = await (await post(`${tasks}?mode=subscribe`, { prompt: "a\n\nevent: FAKE" })).text();
  expect(streamed.match(/^event: .*/gm)).toEqual(["event: TASK", "event: AGENT_OUTPUT", "event: FINAL"]);
  expect((await post(tasks, { prompt: "fail" })).status).toBe(502);

  const { question } = await (await post(tasks, { prompt: "book" })).json();
  const second = (await (await post(`${door.url}/questions/${question.id}`, { answer: "Friday" })).json()).question;
  const decide = (body) => post(`${door.url}/questions/${second.id}`, body);
  expect((await decide({ granted: "yes" })).status).toBe(400);
  expect((await (await decide({ granted: true })).json()).output).toEqual({ value: "Friday: true" });
  expect((await decide({ granted: true })).status).toBe(404);
});

test("a caller who leaves stops the task", async () => {
  const door = httpReceptor({ id: "door", neuron: "desk", port: 0 });
  const { tasks } = await hosting(door);
  const call = request(`${door.url}/tasks`, { method: "POST" }).on("error", () => {});
  call.end('{"prompt": "hang"}');
  await vi.waitFor(() => expect(tasks).toHaveLength(1), 10_000);
  call.destroy();
  await vi.waitFor(() => expect(tasks[0].abortSignal.aborted).toBe(true), 10_000);
});

test("a port refuses web pages, wrong tokens and bad bodies, and is not opened to all without a token", async () => {
  const [open, locked] = [{ id: "open" }, { id: "locked", token: "s3cret" }].map((more) =>
    httpReceptor({ neuron: "desk", port: 0, ...more }),
  );
  const { dendrite, tasks } = await hosting(open, locked);
  const statuses = await Promise.all([
    post(`${open.url}/tasks`, {}, { origin: "https://other.invalid" }),
    post(`${open.url}/tasks`, [1]),
    post(`${open.url}/tasks`, { prompt: "x".repeat(1_100_000) }),
    post(`${locked.url}/tasks`, {}, { authorization: "Bearer wrong" }),
  ]);
  expect(statuses.map(({ status }) => status)).toEqual([403, 400, 413, 401]);
  expect(tasks).toEqual([]);
  expect((await post(`${locked.url}/tasks`, {}, { authorization: "Bearer s3cret" })).status).toBe(200);
  await expect(dendrite.host(httpReceptor({ id: "wide", port: 0, host: "0.0.0.0" }))).rejects.toThrow("anyone");
});

test("a chat keeps each session's turns apart, and makes a question a turn", async () => {
  const chat = chatReceptor({ id: "chat", neuron: "desk", port: 0 });
  const { tasks } = await hosting(chat);
  const { session } = await (await post(`${chat.url}/chat`, { message: "one" })).json();
  await chat.say("other", "another");
  expect(await chat.say("book", session)).toBe("desk asks: Which night?");
  await chat.say("Sunday", session);
  expect(await chat.say("no", session)).toBe("Sunday: false");
  await chat.say("x".repeat(20_000), "another");
  await Promise.all([chat.say("two", session), chat.say("again", "another")]);
  const histories = tasks.slice(-2).map(({ input }) => input.history.map(({ content }) => content));
  expect(histories).toEqual([["one", "heard one", "book", "Sunday: false"], []]);
});
