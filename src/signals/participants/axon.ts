// A Neuron is a function. An Axon describes one, and never touches the bus.
import type { ZodType } from "zod";
import { CosmError } from "../../model/errors.ts";
import type { Fields, Signal, SignalType } from "../envelope.ts";
import { SIGNAL_TYPES } from "../types.ts";
import type { NeuronContext } from "./context.ts";
import { checkCount, checkName } from "./names.ts";
import type { Bid } from "./payloads.ts";

/** What it returns is the task's output; anything but an object is sent as `{ value }`. */
export interface Neuron<Input = Fields> {
  (input: Input, context: NeuronContext): unknown;
  /** Called when its Dendrite closes. */
  close?(): Promise<void>;
}

export interface Trigger {
  /** CONTEXT_SYNC by default. */
  type?: SignalType;
  /** Only a CONTEXT_SYNC whose `snapshot.event` is this, such as "revision.landed". */
  event?: string;
  /** Only a Signal whose `directed.id` is this. */
  from?: string;
  when?(signal: Signal): boolean;
}

export interface AxonSpec<Input = Fields> {
  id: string;
  neuron: Neuron<Input>;
  capabilities?: readonly string[];
  /** Input that does not fit is refused with an ERROR, and never reaches the neuron. */
  input?: ZodType<Input>;
  /** Wakes it with no dispatcher. Its input is then the Signal's payload, or a CONTEXT_SYNC's snapshot. */
  on?: SignalType | Trigger | readonly (SignalType | Trigger)[];
  /** The first of them remembers the answers to its questions. */
  engrams?: readonly string[];
  effectors?: readonly string[];
  /** The neurons that it calls. */
  calls?: readonly string[];
  /** Another engram to remember answers in, or false to ask every time. */
  answers?: string | false;
  /** Takes tasks that name no neuron and no capability. */
  catchAll?: boolean;
  /** Its bid for an offer, or undefined to pass. By default, cost 0 and confidence 1. */
  bid?(input: Fields): Bid | undefined | Promise<Bid | undefined>;
  /** How many tasks run at once: 100 by default. One that waits for an answer does not count. */
  concurrency?: number;
  /** How many more it holds before it refuses with OVERLOADED: 10,000 by default. */
  backlog?: number;
  /** Ends a task that runs this long without asking anything. By default, only its dispatcher does. */
  timeoutMs?: number;
  kind?: string;
  version?: string;
}

export interface Axon extends Omit<AxonSpec, "input" | "on"> {
  readonly role: "neuron";
  readonly input?: ZodType;
  readonly capabilities: readonly string[];
  readonly on: readonly (Trigger & { type: SignalType })[];
}

function triggerOf(given: SignalType | Trigger): Axon["on"][number] {
  const trigger = typeof given === "string" ? { type: given } : { ...given, type: given.type ?? "CONTEXT_SYNC" };
  if (SIGNAL_TYPES.includes(trigger.type)) return trigger;
  const hint = `To wake on an event, write on: { event: ${JSON.stringify(trigger.type)} }`;
  throw new CosmError("invalid", `${trigger.type} is not a type of Signal`, hint);
}

export function axon<Input = Fields>(spec: AxonSpec<Input>): Axon {
  const { id, neuron, capabilities = [], on = [] } = spec;
  checkName("a neuron's id", id);
  for (const capability of capabilities) checkName("a capability", capability);
  checkCount(`The concurrency of ${id}`, spec.concurrency);
  if (typeof neuron !== "function") {
    throw new CosmError("invalid", `The axon ${id} has no neuron`, "Give it one: neuron: async (input) => ({ … })");
  }
  return { ...spec, role: "neuron", neuron: neuron as Neuron, capabilities, on: [on].flat().map(triggerOf) };
}
