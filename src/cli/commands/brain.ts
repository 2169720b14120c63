import type { CommandSpec } from "../command.ts";
import { namespaceFlag, urlFlag } from "./bus-flags.ts";

const busFlags = [
  { ...urlFlag, help: "the bus; by default the local broker, which is started if it is not there" },
  namespaceFlag,
];

export const brainCommands: CommandSpec[] = [
  {
    usage: "brain init [dir]",
    group: "Signals",
    summary: "Write a project with one participant of each kind, which runs at once",
    examples: ["cosm brain init my-brain"],
    run: async (invocation) => (await import("../signals/brain.ts")).initBrain(invocation),
  },
  {
    usage: "brain run [dir]",
    group: "Signals",
    summary: "Host a project's participants on a bus, until stopped",
    flags: [
      ...busFlags,
      { flags: "--once <script>", help: "start no receptor: run that script of once/, and end" },
      { flags: "--input <json>", help: "an object for that script" },
    ],
    examples: ["cosm brain run my-brain", `cosm brain run --once wait --input '{"prompt": "Grace"}'`],
    run: async (invocation) => (await import("../signals/brain.ts")).runBrain(invocation),
  },
  {
    usage: "genesis [dir]",
    group: "Signals",
    summary: "Place and wire a project's participants on a canvas, and try them out",
    flags: [
      { flags: "--port <n>", help: "by default 7072; 0 takes any that is free", type: "number" },
      { flags: "--open", help: "open it in your browser" },
      ...busFlags,
    ],
    examples: ["cosm genesis my-brain --open"],
    run: async (invocation) => (await import("../signals/genesis.ts")).serveGenesis(invocation),
  },
];
