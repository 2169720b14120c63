import type { CommandSpec, Flag } from "../command.ts";
import { busFlags } from "./bus-flags.ts";

const capabilityFlag = (help: string): Flag => ({ flags: "--capability <name>", help, type: "list" });

export const dispatchCommands: CommandSpec[] = [
  {
    usage: "dispatch",
    group: "Signals",
    summary: "Send a task to a neuron, and print its reply",
    flags: [
      { flags: "--neuron <id>", help: "who does it" },
      capabilityFlag("or any neuron that has this; may be repeated"),
      { flags: "--offer", help: "ask those that have the capabilities to bid for it" },
      { flags: "--select <rule>", help: "which bid wins: first_bid (the default), lowest_cost or highest_confidence" },
      { flags: "--bidding <seconds>", help: "how long bids are taken; by default 0.25", type: "number" },
      { flags: "--input <json>", help: "a JSON object, or a file that holds one; - is standard input" },
      { flags: "--subscribe", help: "print each Signal of the run as it comes" },
      { flags: "--send", help: "print the task, and wait for nothing" },
      { flags: "--timeout <seconds>", help: "stop the task if it has no reply by then; by default 30", type: "number" },
      { flags: "--retries <n>", help: "further attempts after a time-out or a recoverable error", type: "number" },
      {
        flags: "--on-question <what>",
        help: "ask here (the default on a terminal), wait for `cosm answer`, or return the question as the reply",
      },
      ...busFlags,
    ],
    examples: [
      `cosm dispatch --neuron reviewer --input '{"revision":"9f41c8a2"}'`,
      "cosm dispatch --capability review --offer --select lowest_cost --input task.json --subscribe",
    ],
    run: async (invocation) => (await import("../signals/dispatch.ts")).dispatchTask(invocation),
  },
  {
    usage: "registry",
    group: "Signals",
    summary: "List the neurons, engrams and effectors on a bus",
    flags: [
      { flags: "--role <role>", help: "only neuron, engram or effector" },
      capabilityFlag("only those that have this; may be repeated"),
      { flags: "--wait <seconds>", help: "how long to listen for them; by default 0.5", type: "number" },
      ...busFlags,
    ],
    examples: ["cosm registry", "cosm registry --capability review --json"],
    run: async (invocation) => (await import("../signals/registry.ts")).showRegistry(invocation),
  },
  {
    usage: "answer [question]",
    group: "Signals",
    summary: "Answer the questions and requests for permission that tasks are paused on",
    flags: [
      { flags: "--list", help: "list those that are open, and answer none" },
      { flags: "--text <answer>", help: "answer a question with this" },
      { flags: "--grant", help: "grant a permission" },
      { flags: "--deny", help: "deny a permission" },
      { flags: "--reason <text>", help: "why it is granted or denied" },
      { flags: "--ttl <seconds>", help: "how long an engram may remember it; 0 is just this once", type: "number" },
      { flags: "--neuron <id>", help: "only those of this asker" },
      { flags: "--trace <id>", help: "only those that hold up this trace" },
      { flags: "--all", help: "give the same answer to all that match" },
      { flags: "--wait <seconds>", help: "if none is open, wait this long for one", type: "number" },
      ...busFlags,
    ],
    examples: ["cosm answer", "cosm answer --list", "cosm answer --neuron fixer --grant --ttl 3600 --wait 60"],
    run: async (invocation) => (await import("../signals/answer.ts")).answerQuestions(invocation),
  },
];
