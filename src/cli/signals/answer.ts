// `cosm answer`
import { CosmError } from "../../model/errors.ts";
import { plural } from "../../model/text.ts";
import { after } from "../../signals/dendrite/endings.ts";
import { waitingTracesOf } from "../../signals/dendrite/tasks.ts";
import type { Fields } from "../../signals/envelope.ts";
import type { Answer, Question } from "../../signals/participants/context.ts";
import { textIn } from "../../signals/participants/payloads.ts";
import type { Invocation, Outcome } from "../command.ts";
import { stopSignal } from "../stop-signal.ts";
import { Person, questionText } from "./asking.ts";
import { checkOneOf, millisecondsOf, onTheBus } from "./joining.ts";
import { QuestionBox } from "./question-box.ts";

function answerIn(given: Fields, ttlMs: number | undefined): Answer | undefined {
  checkOneOf(given, "list", "text", "grant", "deny");
  if (given.text !== undefined) return { answer: given.text, ttlMs };
  if (given.grant || given.deny) return { granted: given.grant === true, reason: textIn(given.reason), ttlMs };
  return undefined;
}

/** A question may be named by the end of its id, which is the part that differs. */
function matcherOf(
  { question: id, neuron, trace }: Fields,
  answer: Answer | undefined,
): (question: Question) => boolean {
  return (question) =>
    (!answer || "granted" in answer === (question.type === "PERMISSION")) &&
    (id === undefined || (id !== "" && question.id.endsWith(String(id)))) &&
    (neuron === undefined || neuron === question.directed?.id) &&
    (trace === undefined || [question.trace_id, ...waitingTracesOf(question)].includes(String(trace)));
}

async function waitForOne(box: QuestionBox, waitMs: number): Promise<void> {
  if (box.open.length > 0) return;
  let timer: NodeJS.Timeout | undefined;
  await new Promise<void>((resolve) => {
    timer = after(waitMs, resolve);
    box.onArrival = resolve;
  });
  clearTimeout(timer);
}

function listing(questions: Question[]): Outcome {
  return { value: { questions }, text: () => questions.map(questionText).join("\n") || "No question is open.\n" };
}

function notOpenError(what: string): CosmError {
  const hint = "See what is open with `cosm answer --list`, or wait for it with --wait 60.";
  return new CosmError("not_found", `No such ${what} is open`, hint);
}

async function answerByFlags(box: QuestionBox, answer: Answer, isForAll: boolean): Promise<Outcome> {
  const { open } = box;
  if (open.length === 0) throw notOpenError("granted" in answer ? "request for permission" : "question");
  if (open.length > 1 && !isForAll) {
    const hint = "Name one by its id from `cosm answer --list`, or add --all.";
    throw new CosmError("ambiguous", `${open.length} questions match`, hint, { candidates: open.map(({ id }) => id) });
  }
  const answered: Question[] = [];
  for (const question of open) if (await box.answer(question, answer)) answered.push(question);
  const verdict = "granted" in answer ? (answer.granted ? "Granted" : "Denied") : "Answered";
  return { value: { answered }, text: () => answered.map((one) => `${questionText(one)}${verdict}.\n`).join("\n") };
}

/** Until the input ends or the process is stopped. */
async function converse(box: QuestionBox, ttlMs: number | undefined, most: number): Promise<Outcome> {
  const person = new Person(() => box.onArrival());
  stopSignal().addEventListener("abort", () => person.leave());
  let count = 0;
  while (person.isThere && count < most) {
    const [question] = box.open;
    if (!question) {
      if (process.stdin.isTTY) process.stderr.write("Waiting for a question. Stop with Ctrl-C.\n");
      await waitForOne(box, Number.POSITIVE_INFINITY);
      continue;
    }
    const answer = await person.ask(question);
    if (!answer) break;
    if (await box.answer(question, { ttlMs, ...answer })) count++;
    else process.stderr.write("Nothing was sent: it was answered meanwhile, or its task has ended.\n");
  }
  person.leave();
  return { text: () => `Answered ${plural(count, "question")}.\n` };
}

export function answerQuestions(invocation: Invocation): Promise<Outcome> {
  const { given, json } = invocation;
  const ttlMs = millisecondsOf("ttl", given.ttl);
  const waitMs = millisecondsOf("wait", given.wait) ?? 0;
  const answer = answerIn(given, ttlMs);
  return onTheBus(invocation, async (dendrite) => {
    const box = new QuestionBox(dendrite, matcherOf(given, answer));
    await box.fill();
    await waitForOne(box, waitMs);
    if (answer) return answerByFlags(box, answer, given.all === true);
    const isNamed = given.question !== undefined;
    if (isNamed && !given.list && box.open.length === 0) throw notOpenError("question");
    if (given.list || json) return listing(box.open);
    return converse(box, ttlMs, isNamed ? 1 : Number.POSITIVE_INFINITY);
  });
}
