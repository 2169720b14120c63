// The command line as a Receptor: each line is a task.
import type { Dendrite, Receptor } from "../dendrite/dendrite.ts";
import type { Signal } from "../envelope.ts";
import { describe } from "../observing/describe.ts";
import type { Task } from "../participants/context.ts";
import { Errand } from "./errand.ts";
import { type Streams, startPrompt, type Talker } from "./prompt.ts";
import { answerIn, checkReceptor, inputIn, questionText, type ReceptorSpec, replyText, taskOf } from "./receptor.ts";

const HELP = `WORDS or {JSON}   send a task, and wait for its reply
:watch WORDS      send it, and show each Signal of its run
:send WORDS       send it, and wait for nothing
:stop             stop the task
:quit             stop listening`;

type Say = (text: string) => void;

async function watched(dendrite: Dendrite, task: Task, say: Say): Promise<Signal> {
  const run = await dendrite.dispatchAndSubscribe(task);
  for await (const signal of run) say(`  ${signal.type} ${describe(signal)}`);
  return run.reply;
}

function talkerFor(spec: ReceptorSpec, dendrite: Dendrite): Talker {
  let errand: Errand | undefined;
  const interrupt = (): boolean => {
    const stopped = errand;
    errand = undefined;
    stopped?.stop();
    return stopped !== undefined;
  };
  const goOn = async (current: Errand, say: Say): Promise<void> => {
    errand = current;
    const { question, reply } = await current.next().finally(() => {
      if (!current.question) errand = undefined;
    });
    say(question ? questionText(question) : replyText(reply));
  };
  const hear: Talker["hear"] = async (line, say) => {
    const [, verb, rest = line] = /^:(\S+)\s*(.*)$/s.exec(line) ?? [];
    if (verb === "stop") return say(interrupt() ? "It was stopped" : "No task is running.");
    if (verb === "help") return say(HELP);
    // If somebody else answered meanwhile, these words were meant for that question, and are no new task.
    if (errand) {
      const answer = errand.question && answerIn(line, errand.question);
      if (answer) errand.answer(answer);
      return goOn(errand, say);
    }
    if (verb !== undefined && !(["send", "watch"].includes(verb) && rest)) return say(HELP);
    const task = taskOf(spec, inputIn(rest));
    if (verb === "send") return say(`Sent as ${(await dendrite.dispatch(task)).trace_id}`);
    const run = (whole: Task): Promise<Signal> =>
      verb ? watched(dendrite, whole, say) : dendrite.dispatchAndWait(whole);
    return goOn(new Errand((hooks) => run({ ...task, ...hooks })), say);
  };
  return { greeting: "Type a task, or :help.", hear, interrupt };
}

/** A REPL. Words are sent as `{ prompt }`, and a JSON object as it is. */
export function cliReceptor(spec: ReceptorSpec & Streams): Receptor {
  checkReceptor(spec);
  return {
    role: "receptor",
    id: spec.id,
    start: async (dendrite) => startPrompt(spec.id, spec, talkerFor(spec, dendrite)),
  };
}
