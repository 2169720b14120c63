import type { CommandSpec } from "../command.ts";
import { namespaceFlag, urlFlag } from "./bus-flags.ts";

export const synapseCommands: CommandSpec[] = [
  {
    usage: "synapse start",
    group: "Signals",
    summary: "Run the local broker of Signals, until stopped",
    flags: [
      { flags: "--port <n>", help: "by default 7070; 0 takes any that is free", type: "number" },
      { flags: "--host <address>", help: "by default 127.0.0.1; whoever reaches it can be anyone" },
      { ...namespaceFlag, help: 'the one that it lists and counts, though it carries all; by default "default"' },
    ],
    examples: ["cosm synapse start", "cosm synapse start --port 7171"],
    run: async (invocation) => (await import("../signals/broker.ts")).runBroker(invocation),
  },
  {
    usage: "synapse status",
    group: "Signals",
    summary: "Say whether a bus can be reached, and what a local broker has carried",
    isDefault: true,
    flags: [urlFlag],
    examples: ["cosm synapse status", "cosm synapse status --url nats://127.0.0.1:4222"],
    run: async (invocation) => (await import("../signals/broker.ts")).showBus(invocation),
  },
  {
    usage: "synapse stop",
    group: "Signals",
    summary: "Stop a local broker",
    flags: [urlFlag, { flags: namespaceFlag.flags, help: "the one that it was started for, if it lists several" }],
    examples: ["cosm synapse stop"],
    run: async (invocation) => (await import("../signals/broker.ts")).stopBroker(invocation),
  },
  {
    usage: "signal schema [type]",
    group: "Signals",
    summary: "Print the JSON Schema of a Signal, or of one type of Signal",
    examples: ["cosm signal schema > signal.schema.json", "cosm signal schema TASK"],
    run: async (invocation) => (await import("../signals/validation.ts")).showSchema(invocation),
  },
  {
    usage: "signal validate <file>",
    group: "Signals",
    summary: "Check a file of Signals: one, an array, or JSON lines; - is standard input",
    flags: [{ flags: "--strict", help: "fail on warnings too, such as an unknown parent or a repeated id" }],
    examples: ["cosm signal validate run.jsonl"],
    run: async (invocation) => (await import("../signals/validation.ts")).validateFile(invocation),
  },
];
