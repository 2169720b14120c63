import type { CommandSpec } from "../command.ts";
import { busFlags } from "./bus-flags.ts";

export const prismCommands: CommandSpec[] = [
  {
    usage: "prism",
    group: "Signals",
    summary: "Watch a bus, and this folder's universe, in a browser or the terminal, until stopped",
    flags: [
      ...busFlags,
      { flags: "--port <n>", help: "by default 7071", type: "number" },
      { flags: "--open", help: "open it in your browser" },
      { flags: "--tail", help: "print a line for each Signal instead; with --json, the Signal itself" },
      { flags: "--type <type>", help: "with --tail, only these types", type: "list" },
      { flags: "--trace <id>", help: "only this run; a revision's is in cosm why" },
      { flags: "--replay", help: "begin with what Kafka has kept, and all of the universe's events" },
      { flags: "--file <path>", help: "show a saved record instead" },
    ],
    examples: ["cosm prism --open", "cosm prism --tail --type TASK --type ERROR"],
    run: async (invocation) => (await import("../signals/prism.ts")).prism(invocation),
  },
  {
    usage: "synapse join",
    group: "Signals",
    summary: "Put this universe on a bus, until stopped: its events and, if asked, its operations and its agent",
    flags: [
      ...busFlags,
      { flags: "--from-start", help: "publish the events that it has kept; by default it goes on from last time" },
      { flags: "--tools", help: "serve the operations as the effector cosm, to anyone on the bus" },
      { flags: "--neuron", help: "serve cosm agent as the neuron cosm-agent, to anyone on the bus" },
    ],
    examples: ["cosm synapse join", "cosm synapse join --tools --url nats://127.0.0.1:4222"],
    run: async (invocation) => (await import("../signals/join.ts")).join(invocation),
  },
];
