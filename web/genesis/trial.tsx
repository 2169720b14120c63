// Running the system, and sending it a task.
import { Play, RotateCw, Send, Square } from "lucide-react";
import { type FormEvent, type ReactNode, useState } from "react";
import type { Part } from "../../src/brain/design/design.ts";
import type { TaskReport, TrialReport } from "../../src/brain/project/trial.ts";
import { Badge, type Tone } from "../shared/basics.tsx";
import { Notice, Refusal } from "../shared/states.tsx";
import { type Order, useOrder } from "./project.ts";

const STATES: Record<TrialReport["state"], [string, Tone]> = {
  stopped: ["Stopped", "plain"],
  starting: ["Starting", "info"],
  running: ["Running", "good"],
  stopping: ["Stopping", "warn"],
  failed: ["Failed", "bad"],
};

export function RunButtons({
  trial,
  version,
  order,
}: {
  trial: TrialReport;
  version: string;
  order: Order;
}): ReactNode {
  const [word, tone] = STATES[trial.state];
  const isUp = trial.state !== "stopped" && trial.state !== "failed";
  const isBehind = trial.state === "running" && trial.version !== version;
  return (
    <>
      <span className="row connection small" role="status" data-tone={isBehind ? "warn" : tone}>
        <span className="dot" /> {isBehind ? "Running older code" : word}
      </span>
      {isBehind && (
        <button type="button" className="button primary" onClick={() => order.send("run")}>
          <RotateCw /> Restart
        </button>
      )}
      <button
        type="button"
        className={isUp ? "button" : "button primary"}
        onClick={() => order.send(isUp ? "stop" : "run")}
      >
        {isUp ? <Square /> : <Play />} {isUp ? "Stop" : "Run"}
      </button>
    </>
  );
}

/** A question may come at any moment, and must not take the keys from someone who is at work elsewhere. */
function takeFocus(element: HTMLElement | null): void {
  if (document.activeElement?.matches("body, .tasks *")) element?.focus();
}

function Question({ question, order }: { question: TrialReport["questions"][number]; order: Order }): ReactNode {
  const [typed, setTyped] = useState("");
  const answer = (words: string): void => order.send("answer", { question: question.id, words });
  const submit = (event: FormEvent): void => {
    event.preventDefault();
    answer(typed);
  };
  return (
    <Notice tone="info">
      <form className="row wrap" onSubmit={submit}>
        <strong className="prose">{question.text}</strong>
        {question.is_permission ? (
          <div className="row">
            <button type="button" className="button primary" onClick={() => answer("yes")}>
              Allow
            </button>
            <button type="button" className="button" onClick={() => answer("no")}>
              Deny
            </button>
          </div>
        ) : (
          <div className="row answer">
            <input
              ref={takeFocus}
              className="field"
              aria-label="Answer"
              value={typed}
              onChange={({ target }) => setTyped(target.value)}
            />
            <button type="submit" className="button primary">
              Answer
            </button>
          </div>
        )}
      </form>
    </Notice>
  );
}

function Task({ task: { steps, reply, failure } }: { task: TaskReport }): ReactNode {
  return (
    <>
      {reply !== undefined && (
        <output className="reply prose" aria-label="Reply">
          {reply}
        </output>
      )}
      {failure && (
        <Notice tone="bad">
          <strong className="prose">{failure.message}</strong>
          <p className="muted">{failure.hint}</p>
        </Notice>
      )}
      <ol className="steps small" aria-label="Signals">
        {steps.map(({ id, type, who, text, is_failure }) => (
          <li key={id} className="row">
            <Badge tone={is_failure ? "bad" : "plain"}>{type}</Badge>
            <bdi>{who}</bdi>
            <code className="clip muted" title={text}>
              {text}
            </code>
          </li>
        ))}
      </ol>
    </>
  );
}

export function TrialPanel({ trial, parts, chosen }: { trial: TrialReport; parts: Part[]; chosen?: Part }): ReactNode {
  const order = useOrder();
  const [words, setWords] = useState("");
  const [picked, setPicked] = useState<{ id: string; beside?: string }>();
  const neurons = [...new Set(parts.filter(({ role }) => role === "neuron").map(({ id }) => id))];
  // It follows the canvas, until another is picked here.
  const wanted = [picked?.beside === chosen?.key && picked?.id, chosen?.id, trial.task?.neuron, neurons[0]];
  const neuron = wanted.find((id) => id && neurons.includes(id)) || "";
  const isRunning = trial.state === "running";
  const submit = (event: FormEvent): void => {
    event.preventDefault();
    order.send("task", { neuron, words });
  };
  return (
    <div className="trial">
      <section className="tasks" aria-label="Task">
        <form className="row" onSubmit={submit}>
          <select
            className="field"
            aria-label="Neuron"
            value={neuron}
            onChange={({ target }) => setPicked({ id: target.value, beside: chosen?.key })}
          >
            {neurons.length === 0 && <option value="">No neuron</option>}
            {neurons.map((id) => (
              <option key={id}>{id}</option>
            ))}
          </select>
          <input
            id="task"
            className="field"
            aria-label="Input"
            placeholder="Words, or a JSON object"
            autoComplete="off"
            value={words}
            onChange={({ target }) => setWords(target.value)}
          />
          <button type="submit" className="button" disabled={!isRunning || !neuron}>
            <Send /> Send
          </button>
        </form>
        <div className="told stack">
          <Refusal error={order.error} />
          {trial.questions.map((question) => (
            <Question key={question.id} question={question} order={order} />
          ))}
          {trial.task ? (
            <Task task={trial.task} />
          ) : (
            <p className="muted small">
              {isRunning ? "Send a task to see its Signals and its reply." : "Run the system, and then send it a task."}
            </p>
          )}
        </div>
      </section>
      <section className="output" aria-label="Output">
        <pre className={trial.output ? "prose" : "prose muted"}>{trial.output || "What it prints shows here."}</pre>
      </section>
    </div>
  );
}
