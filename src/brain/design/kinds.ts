// The kinds of participant that Genesis can place, and the settings that it can change. The page reads this too.
import type { Role } from "../project/modules.ts";

/** `trigger` is the name of an event or a type of Signal, and `words` may hold spaces and repeats. */
export type SettingType = "text" | "count" | "flag" | "names" | "words" | "trigger";
export type Value = string | number | boolean | string[];

export interface Setting {
  name: string;
  label: string;
  type: SettingType;
  /** What holds when it is left out, or an example. */
  placeholder?: string;
  isRequired?: true;
}

interface Kind {
  role: Role;
  label: string;
  summary: string;
  settings: Setting[];
}

const timeout = (placeholder: string): Setting => ({
  name: "timeoutMs",
  label: "Time-out, in ms",
  type: "count",
  placeholder,
});
const concurrency: Setting = { name: "concurrency", label: "At once", type: "count", placeholder: "100" };
const port: Setting = { name: "port", label: "Port", type: "count" };

/** By the name of the function that declares one. */
export const KINDS = {
  cliReceptor: {
    role: "receptor",
    label: "Terminal",
    summary: "Takes tasks from a prompt",
    settings: [timeout("30000")],
  },
  httpReceptor: {
    role: "receptor",
    label: "HTTP",
    summary: "Takes tasks on a port",
    settings: [{ ...port, isRequired: true }, timeout("30000")],
  },
  chatReceptor: {
    role: "receptor",
    label: "Chat",
    summary: "Holds conversations on a port",
    settings: [port, timeout("30000")],
  },
  axon: {
    role: "neuron",
    label: "Function",
    summary: "Does the work of a task",
    settings: [
      { name: "capabilities", label: "Capabilities", type: "names", placeholder: "such as review, fix" },
      { name: "on", label: "Wakes on", type: "trigger", placeholder: "such as revision.landed" },
      concurrency,
      timeout("none"),
      { name: "catchAll", label: "Takes tasks that name no neuron", type: "flag" },
    ],
  },
  effector: {
    role: "effector",
    label: "Tools",
    summary: "Serves tools that you write",
    settings: [concurrency, timeout("none")],
  },
  mcpEffector: {
    role: "effector",
    label: "MCP server",
    summary: "Serves the tools of a program",
    settings: [
      { name: "command", label: "Command", type: "text", isRequired: true },
      { name: "args", label: "Arguments, one a line", type: "words" },
      concurrency,
      timeout("none"),
    ],
  },
  engram: {
    role: "engram",
    label: "Memory",
    summary: "Remembers entries and answers",
    settings: [{ name: "store", label: "Store", type: "text", placeholder: "memory, sqlite:FILE or postgres://…" }],
  },
} satisfies Record<string, Kind>;

export type KindName = keyof typeof KINDS;

export const kindNamed = (name: string): Kind | undefined =>
  Object.hasOwn(KINDS, name) ? KINDS[name as KindName] : undefined;

/** A property that names other participants. Only a receptor's holds one name and not a list. */
export interface Socket {
  from: Role;
  to: Role;
  name: string;
}

export const SOCKETS: readonly Socket[] = [
  { from: "receptor", to: "neuron", name: "neuron" },
  { from: "neuron", to: "neuron", name: "calls" },
  { from: "neuron", to: "effector", name: "effectors" },
  { from: "neuron", to: "engram", name: "engrams" },
];

export const socketBetween = (from: Role, to: Role): Socket | undefined =>
  SOCKETS.find((socket) => socket.from === from && socket.to === to);

export const socketsOf = ({ role, settings }: { role: Role; settings: object }): Socket[] =>
  SOCKETS.filter(({ from, name }) => from === role && name in settings);
