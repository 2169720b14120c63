// A Dendrite is one process's connection to the bus. It hosts participants, and does all their talking.
import type { Signal, SignalType } from "../envelope.ts";
import type { Axon } from "../participants/axon.ts";
import type { Actions, Answer, Question, SignalContext, Task } from "../participants/context.ts";
import type { Effector } from "../participants/effector.ts";
import type { Engram } from "../participants/engram.ts";
import type { Synapse, SynapseOptions } from "../synapse/synapse.ts";
import type { Member, MemberFilter } from "./registry.ts";
import type { Run } from "./run.ts";

/** The edge of the system, where tasks come in. `host` starts it, and `close` stops it. */
export interface Receptor {
  readonly role: "receptor";
  readonly id: string;
  start(dendrite: Dendrite): Promise<{ stop(): Promise<void> }>;
}

export type Participant = Axon | Engram | Effector | Receptor;

export interface DendriteOptions extends SynapseOptions {
  /** By default COSM_SYNAPSE, or else the local TCP broker. */
  url?: string;
  /** In place of `url`. It is left open by `close`. */
  synapse?: Synapse;
  /** By default COSM_NAMESPACE, or else "default". */
  namespace?: string;
  /** The sender of what it sends for itself. Replicas need different ones, as they have by default. */
  id?: string;
  /** 30 seconds by default, and none with 0. */
  heartbeatMs?: number;
}

export interface StopOptions {
  /** Undoes the trace's writes to engrams, unless a FINAL has made them permanent. */
  rollback?: boolean;
  reason?: string;
  /** How long to gather STOPPED acknowledgements. By default, not at all. */
  waitMs?: number;
}

export interface Dendrite extends Actions {
  readonly id: string;
  readonly namespace: string;
  readonly synapse: Synapse;
  /** Resolves once they can be reached. Receptors are started last. */
  host(...participants: Participant[]): Promise<void>;
  /**
   * Gives the AGENT_OUTPUT, FINAL or ERROR, or a question unless `onQuestion` says otherwise; see `outputOf`.
   * With no reply in time it stops the task, and throws `timeout`.
   */
  dispatchAndWait(task: Task): Promise<Signal>;
  /** Follows the task to its end, through any questions. */
  dispatchAndSubscribe(task: Task): Promise<Run>;
  /** Resolves once it is listening, to the function that ends that. What the handler throws goes to `onTrouble`. */
  on<Type extends SignalType>(
    type: Type,
    handler: (signal: Signal<Type>, context: SignalContext) => unknown,
  ): Promise<() => void>;
  /** Aborts all work on a trace, and the subtasks that it is waiting for. Gives the acknowledgements. */
  stop(traceId: string, options?: StopOptions): Promise<Signal[]>;
  /** Asks who is there, and gathers replies for `waitMs` (300 by default). With 0, gives what it has heard so far. */
  registry(options?: MemberFilter & { waitMs?: number }): Promise<Member[]>;
  /** The questions that nobody has answered yet, whenever they were asked. */
  openQuestions(options?: { waitMs?: number }): Promise<Question[]>;
  /** Resumes the task that asked. Give its `task`, if you saw it, for an asker and a dispatcher of another make. */
  answer(question: Signal, answer: Answer, options?: { task?: Signal }): Promise<void>;
  /** Gives running work `graceMs` (5 seconds by default) to finish, and ends the rest with a recoverable ERROR. */
  close(options?: { graceMs?: number }): Promise<void>;
}
