// `cosm dispatch`
import { CosmError } from "../../model/errors.ts";
import { clipped } from "../../model/text.ts";
import { Turns } from "../../model/turns.ts";
import { isFields } from "../../signals/codec.ts";
import type { Dendrite } from "../../signals/dendrite/dendrite.ts";
import { outputOf } from "../../signals/dendrite/tasks.ts";
import type { Fields, Signal } from "../../signals/envelope.ts";
import type { Answer, Question, Task } from "../../signals/participants/context.ts";
import { reasonOf } from "../../signals/synapse/settings.ts";
import type { Invocation, Outcome } from "../command.ts";
import { readText } from "../read-input.ts";
import { stopSignal } from "../stop-signal.ts";
import { colours, plain } from "../terminal.ts";
import { Person, questionText } from "./asking.ts";
import { checkOneOf, choiceOf, millisecondsOf, onTheBus } from "./joining.ts";

const MOST_KEPT = 10_000;
const INPUT_HINT = `Give an object, such as --input '{"prompt":"Hello"}', or a file that holds one.`;

async function inputOf({ given, cwd }: Invocation): Promise<Fields> {
  const word = String(given.input ?? "{}");
  const text = /^\s*(?:[{["]|$)/.test(word) ? word : await readText(word, cwd);
  let input: unknown;
  try {
    input = JSON.parse(text ?? "");
  } catch (error) {
    throw new CosmError("usage", `The input is not JSON: ${reasonOf(error)}`, INPUT_HINT);
  }
  if (isFields(input)) return input;
  throw new CosmError("usage", "The input is not a JSON object", INPUT_HINT);
}

function routeOf(given: Fields): Task {
  for (const flag of ["capability", "offer", "select", "bidding"]) checkOneOf(given, "neuron", flag);
  for (const flag of ["subscribe", "retries"]) checkOneOf(given, "send", flag);
  const select = choiceOf("select", given.select, ["first_bid", "lowest_cost", "highest_confidence"]);
  const deadlineMs = millisecondsOf("bidding", given.bidding);
  if (given.neuron === "") throw new CosmError("usage", "--neuron is empty", "See the ids with: cosm registry");
  const retries = Number(given.retries ?? 0);
  if (!Number.isInteger(retries) || retries < 0)
    throw new CosmError("usage", `--retries cannot be ${retries}`, "Give a whole number, such as 2.");
  return {
    neuron: given.neuron as string | undefined,
    capabilities: given.capability as string[] | undefined,
    offer: Boolean(given.offer || select || deadlineMs) && { select, deadlineMs },
    timeoutMs: millisecondsOf("timeout", given.timeout),
    retries,
  };
}

function stopped(): CosmError {
  return new CosmError("incomplete", "The task was stopped", "Dispatch it again if it is still wanted.");
}

function answererAt(person: Person): (question: Question) => Promise<Answer> {
  const turns = new Turns();
  return async (question) => {
    const endTurn = await turns.take();
    return (await person.ask(question).finally(endTurn)) ?? Promise.reject(stopped());
  };
}

function lineOf({ ts, type, directed, payload }: Signal): string {
  const rest = plain(clipped(`${directed?.id ?? ""} ${JSON.stringify(payload)}`).replaceAll("\n", " "));
  return `${colours.dim(plain(ts.slice(11, 23)))} ${colours.cyan(type.padEnd(14))} ${rest}\n`;
}

function replyOutcome(signal: Signal, json: boolean, more = {}): Outcome {
  const value = { signal, ...more };
  if (signal.type === "CLARIFICATION" || signal.type === "PERMISSION") {
    const next =
      signal.meta.awaits_answer === true
        ? "The task is paused. Answer with: cosm answer"
        : "Its asker does not wait for an answer. Dispatch it again with --on-question ask, or wait.";
    return { value, text: () => `${questionText(signal as Question)}${next}\n` };
  }
  if (signal.type === "ERROR" && json) return { value, text: () => "", status: 1 };
  const output = outputOf(signal);
  // JSON leaves some control characters as they are, and `plain` would escape them in a way that is not JSON.
  const escaped = (char: string): string => `\\u00${char.charCodeAt(0).toString(16)}`;
  return { value, text: () => `${JSON.stringify(output, null, 2).replace(/[\x7f-\x9f]/g, escaped)}\n` };
}

async function follow(dendrite: Dendrite, task: Task, json: boolean): Promise<Outcome> {
  const run = await dendrite.dispatchAndSubscribe(task);
  const signals: Signal[] = [];
  for await (const signal of run) {
    if (!json) process.stdout.write(lineOf(signal));
    else if (signals.push(signal) > MOST_KEPT) signals.shift();
  }
  return replyOutcome(await run.reply, json, { signals });
}

async function send(dendrite: Dendrite, task: Task): Promise<Outcome> {
  const signal = await dendrite.dispatch(task);
  return { value: { signal }, text: () => `Sent, on the trace ${signal.trace_id}\n` };
}

export async function dispatchTask(invocation: Invocation): Promise<Outcome> {
  const { given, json } = invocation;
  const route = routeOf(given);
  const chosen = choiceOf("on-question", given.onQuestion, ["ask", "wait", "return"]);
  const task = { ...route, input: await inputOf(invocation) };
  if (given.send) return onTheBus(invocation, (dendrite) => send(dendrite, task));

  const way = chosen ?? (process.stdin.isTTY && !json && given.input !== "-" ? "ask" : undefined);
  const interrupted = new AbortController();
  stopSignal().addEventListener("abort", () => interrupted.abort(stopped()));
  // The terminal is not read until there is a question, or a job in the background would be suspended.
  let person: Person | undefined;
  let answerer: ReturnType<typeof answererAt> | undefined;
  const ask = (question: Question): Promise<Answer> => {
    person ??= new Person();
    answerer ??= answererAt(person);
    return answerer(question);
  };
  const awaited: Task = { ...task, onQuestion: way === "ask" ? ask : way, abortSignal: interrupted.signal };
  return onTheBus(invocation, async (dendrite) =>
    given.subscribe ? follow(dendrite, awaited, json) : replyOutcome(await dendrite.dispatchAndWait(awaited), json),
  ).finally(() => person?.leave());
}
