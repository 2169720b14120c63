// The routes of the HTTP Receptor.
import { type Context, Hono } from "hono";
import { streamSSE } from "hono/streaming";
import { CosmError } from "../../model/errors.ts";
import type { Dendrite } from "../dendrite/dendrite.ts";
import { outputOf } from "../dendrite/tasks.ts";
import type { Fields } from "../envelope.ts";
import type { Answer, Question, Task } from "../participants/context.ts";
import { Errand } from "./errand.ts";
import { bodyOf, errorOf } from "./port.ts";
import { type ReceptorSpec, taskOf } from "./receptor.ts";

const MOST_ERRANDS = 10_000;

function answerFor({ type }: Question, { answer, granted, reason }: Fields): Answer {
  if (type === "CLARIFICATION" && answer !== undefined) return { answer };
  if (type === "PERMISSION" && typeof granted === "boolean")
    return { granted, reason: typeof reason === "string" ? reason : undefined };
  const shape = type === "PERMISSION" ? '{"granted": true}' : '{"answer": "…"}';
  throw new CosmError("usage", `That does not answer a ${type}`, `Send ${shape}.`);
}

/** `errands` holds those that are not over. */
export function taskRoutes(spec: ReceptorSpec, dendrite: Dendrite, errands: Set<Errand>): Hono {
  function begin(run: ConstructorParameters<typeof Errand>[0], http: Context): Errand {
    if (errands.size >= MOST_ERRANDS)
      throw new CosmError("rate_limited", "Too many tasks are open", "Try again later.");
    const errand = new Errand(run);
    errands.add(errand);
    void errand.ended.then(() => errands.delete(errand));
    stopIfAbandoned(errand, http);
    return errand;
  }

  function stopIfAbandoned(errand: Errand, { req }: Context): void {
    req.raw.signal.addEventListener("abort", () => errand.stop());
  }

  async function nextOf(errand: Errand, http: Context): Promise<Response> {
    const { question, reply } = await errand.next();
    if (question) return http.json({ trace_id: question.trace_id, question }, 202);
    return http.json({ trace_id: reply.trace_id, output: outputOf(reply) });
  }

  function stream(task: Task, http: Context): Response {
    return streamSSE(http, async (events) => {
      const errand = begin(async (hooks) => {
        const run = await dendrite.dispatchAndSubscribe({ ...task, ...hooks });
        for await (const signal of run) await events.writeSSE({ event: signal.type, data: JSON.stringify(signal) });
        return run.reply;
      }, http);
      await errand.ended;
      await errand.next().catch((error) => events.writeSSE({ event: "failure", data: JSON.stringify(errorOf(error)) }));
    });
  }

  return new Hono()
    .post("/tasks", async (http) => {
      const task = taskOf(spec, await bodyOf(http));
      const mode = http.req.query("mode") ?? "wait";
      if (mode === "send") return http.json({ trace_id: (await dendrite.dispatch(task)).trace_id }, 202);
      if (mode === "subscribe") return stream(task, http);
      if (mode !== "wait") throw new CosmError("usage", `There is no mode ${mode}`, "Use wait, subscribe or send.");
      return nextOf(
        begin((hooks) => dendrite.dispatchAndWait({ ...task, ...hooks }), http),
        http,
      );
    })
    .post("/questions/:id", async (http) => {
      const body = await bodyOf(http);
      // Only those of its own tasks: a caller has no say in what others on the bus are asked.
      const errand = [...errands].find(({ question }) => question?.id === http.req.param("id"));
      if (!errand?.question)
        throw new CosmError("not_found", "No such question is open here", "It may have been answered.");
      errand.answer(answerFor(errand.question, body));
      stopIfAbandoned(errand, http);
      return nextOf(errand, http);
    });
}
