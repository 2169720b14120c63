// One piece of a participant's work, from the Signal that caused it to its end. It is also that work's context.
import { setMaxListeners } from "node:events";
import { CosmError } from "../../model/errors.ts";
import type { Signal } from "../envelope.ts";
import type { SignalContext } from "../participants/context.ts";
import { Actor, type Hub } from "./actions.ts";
import { after } from "./endings.ts";
import type { Slots } from "./slots.ts";

export interface Job {
  slots: Slots;
  timeoutMs?: number;
  work(): unknown;
  /** Exactly one of these is called, and once. */
  onResult(result: unknown): void;
  onFailure(error: unknown): void;
}

export class Activity extends Actor implements SignalContext {
  readonly cause: Signal;
  readonly traceId: string;
  readonly #hub: Hub;
  /** Unset once it has ended. */
  #job: Job | undefined;
  #controller: AbortController | undefined;
  #abortedBy: CosmError | undefined;
  #timer: NodeJS.Timeout | undefined;
  #hasSlot = false;
  #pauses = 0;

  constructor(hub: Hub, id: string, cause: Signal) {
    super(hub, id, cause);
    this.#hub = hub;
    this.cause = cause;
    this.traceId = cause.trace_id;
  }

  /** Made on first use, as it would cost as much as the rest of a small task. */
  get abortSignal(): AbortSignal {
    if (!this.#controller) {
      this.#controller = new AbortController();
      setMaxListeners(0, this.#controller.signal);
      if (this.#abortedBy) this.#controller.abort(this.#abortedBy);
    }
    return this.#controller.signal;
  }

  /** Whether it has begun, and is not waiting for an answer. */
  get isRunning(): boolean {
    return this.#hasSlot;
  }

  begin(job: Job): void {
    if (!job.slots.admit()) {
      const hint = "Try again later, or give it more concurrency or backlog.";
      job.onFailure(new CosmError("busy", `${this.id} has too much work`, hint, { code: "OVERLOADED" }));
      return;
    }
    this.#job = job;
    this.#hub.activities.add(this.traceId, this);
    job.slots.take(() => this.#occupy(job) && void this.#perform(job));
  }

  /** Ends it at once. A function that pays no heed runs on, but holds no slot and can send nothing. */
  abort(reason: CosmError): void {
    this.#abortedBy ??= reason;
    this.#controller?.abort(reason);
    this.#end()?.onFailure(reason);
  }

  protected override checkLive(): void {
    if (this.#abortedBy) throw this.#abortedBy;
  }

  protected override subtaskSignal(): AbortSignal {
    return this.abortSignal;
  }

  /** Lets other work have the slot meanwhile, and stops the clock. */
  protected async pausedFor<Result>(waiting: Promise<Result>): Promise<Result> {
    if (this.#pauses++ === 0 && this.#job) this.#vacate(this.#job);
    try {
      return await waiting;
    } finally {
      const job = this.#job;
      if (--this.#pauses === 0 && job) await new Promise((resolve) => job.slots.take(() => resolve(this.#occupy(job))));
      this.checkLive();
    }
  }

  async #perform(job: Job): Promise<void> {
    let result: unknown;
    try {
      result = await job.work();
    } catch (error) {
      this.#end()?.onFailure(error);
      return;
    }
    this.#end()?.onResult(result);
  }

  #occupy({ slots, timeoutMs }: Job): boolean {
    if (!this.#job || this.#hasSlot || this.#pauses > 0) {
      slots.give();
      return false;
    }
    this.#hasSlot = true;
    if (timeoutMs === undefined) return true;
    const message = `${this.id} did not finish in ${timeoutMs} ms`;
    this.#timer = after(timeoutMs, () =>
      this.abort(new CosmError("timeout", message, "Allow it more time.", { code: "TIMEOUT" })),
    );
    return true;
  }

  #vacate({ slots }: Job): void {
    if (this.#timer) clearTimeout(this.#timer);
    if (this.#hasSlot) slots.give();
    this.#hasSlot = false;
  }

  #end(): Job | undefined {
    const job = this.#job;
    if (!job) return undefined;
    this.#job = undefined;
    this.#vacate(job);
    job.slots.dismiss();
    this.#hub.activities.remove(this.traceId, this);
    return job;
  }
}
