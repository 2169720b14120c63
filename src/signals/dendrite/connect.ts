// Puts a Dendrite together.
import { randomBytes } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { CosmError } from "../../model/errors.ts";
import { Turns } from "../../model/turns.ts";
import { newSignal, type Signal } from "../envelope.ts";
import type { Question } from "../participants/context.ts";
import { present } from "../participants/payloads.ts";
import { checkNamespace, DEFAULT_NAMESPACE } from "../subjects.ts";
import { connectSynapse } from "../synapse/connect.ts";
import { reporter } from "../synapse/settings.ts";
import type { Synapse, Trouble } from "../synapse/synapse.ts";
import { Actor, type Hub } from "./actions.ts";
import { Activity } from "./activity.ts";
import type { Dendrite, DendriteOptions, Participant } from "./dendrite.ts";
import { Dispatcher } from "./dispatcher.ts";
import { EffectorHost } from "./effector-host.ts";
import { closingError, detailOf, endedError } from "./endings.ts";
import { EngramHost } from "./engram-host.ts";
import { Lists } from "./lists.ts";
import { NeuronHost } from "./neuron-host.ts";
import { type Card, cardOf, Presence } from "./presence.ts";
import { Questions } from "./questions.ts";
import { Registry } from "./registry.ts";
import { Requests } from "./requests.ts";
import { startRun } from "./run.ts";
import { Slots } from "./slots.ts";
import { Stops } from "./stops.ts";
import { type Channel, replyTo, Wire } from "./wire.ts";

const DISCOVERY_MS = 300;
const GRACE_MS = 5000;
const GRACE_POLL_MS = 5;
const ROLES: readonly unknown[] = ["neuron", "engram", "effector", "receptor"];

function hubOver(wire: Wire, { canReplay }: Synapse): Hub {
  const requests = new Requests(wire);
  const questions = new Questions(wire, requests);
  const dispatcher = new Dispatcher(wire, requests, questions);
  return { wire, requests, questions, dispatcher, activities: new Lists(), stops: canReplay ? new Stops() : undefined };
}

class ConnectedDendrite extends Actor implements Dendrite {
  readonly namespace: string;
  readonly synapse: Synapse;
  readonly presence: Presence;
  readonly #hub: Hub;
  readonly #ownsSynapse: boolean;
  readonly #neurons: NeuronHost;
  readonly #effectors: EffectorHost;
  readonly #engrams: EngramHost;
  readonly #registry = new Registry();
  readonly #receptors: { stop(): Promise<void> }[] = [];
  readonly #ids = new Set<string>();
  readonly #hosting = new Turns();
  #closed: Promise<void> | undefined;

  constructor(hub: Hub, synapse: Synapse, namespace: string, options: DendriteOptions) {
    super(hub, hub.wire.id);
    this.namespace = namespace;
    this.synapse = synapse;
    this.presence = new Presence(hub.wire, options.heartbeatMs);
    this.#hub = hub;
    this.#ownsSynapse = !options.synapse;
    this.#neurons = new NeuronHost(hub);
    this.#effectors = new EffectorHost(hub);
    this.#engrams = new EngramHost(hub.wire);
  }

  readonly host: Dendrite["host"] = async (...participants) => {
    this.#claim(participants);
    const endTurn = await this.#hosting.take();
    await this.#serve(participants.filter(({ role }) => role !== "receptor")).finally(endTurn);
    for (const participant of participants) {
      if (participant.role !== "receptor") continue;
      const started = await participant.start(this);
      if (this.#closed) await started.stop();
      else this.#receptors.push(started);
    }
  };

  readonly dispatchAndWait: Dendrite["dispatchAndWait"] = (task) => this.#hub.dispatcher.wait(task, this.id);

  readonly dispatchAndSubscribe: Dendrite["dispatchAndSubscribe"] = (task) => startRun(this.#hub, task, this.id);

  readonly on: Dendrite["on"] = async (type, handler) => {
    const { wire } = this.#hub;
    const channels: Channel[] = type === "TASK" ? [type, "routed"] : [type];
    const slots = new Slots();
    const handle = (signal: Signal): void => {
      const activity = new Activity(this.#hub, this.id, signal);
      activity.begin({
        slots,
        work: () => handler(signal as Signal<typeof type>, activity),
        onResult: () => {},
        onFailure: (error) => detailOf(error, "stopped") || wire.blame(`A handler of ${type}`, error),
      });
    };
    // Deferred, so that what a STOP or a FINAL ends does not include the handling of that very Signal.
    const listener = (signal: Signal): void => queueMicrotask(() => handle(signal));
    await wire.listen(channels, listener);
    return () => wire.unlisten(channels, listener);
  };

  readonly stop: Dendrite["stop"] = async (traceId, { rollback = false, reason, waitMs = 0 } = {}) => {
    const stop = newSignal("STOP", present({ rollback, reason }), { traceId, directed: { id: this.id } });
    if (waitMs > 0) return this.#hub.requests.send(stop, { type: "STOPPED", withinMs: waitMs, gather: true });
    await this.#hub.wire.send(stop);
    return [];
  };

  readonly registry: Dendrite["registry"] = async ({ waitMs = DISCOVERY_MS, ...filter } = {}) => {
    await this.#hub.wire.listen(["REGISTER", "HEARTBEAT", "DEREGISTER"], this.#registry.take);
    if (waitMs > 0) {
      await this.emit("DISCOVER", present({ neuron: filter.id, capabilities: filter.capabilities }));
      await sleep(waitMs);
    }
    return this.#registry.list(filter);
  };

  readonly openQuestions: Dendrite["openQuestions"] = ({ waitMs } = {}) => this.#hub.questions.list(waitMs);

  readonly answer: Dendrite["answer"] = async (question, answer, { task } = {}) => {
    if (question.type !== "CLARIFICATION" && question.type !== "PERMISSION") {
      throw new CosmError("usage", `A ${question.type} asks nothing`, "Answer a CLARIFICATION or a PERMISSION.");
    }
    await this.#hub.questions.answer(question as Question, answer, task);
  };

  readonly close: Dendrite["close"] = ({ graceMs = GRACE_MS } = {}) => {
    this.#closed ??= this.#close(graceMs);
    return this.#closed;
  };

  #claim(participants: readonly Participant[]): void {
    if (this.#closed) throw closingError();
    const ids = new Set(this.#ids);
    for (const participant of participants) {
      if (!ROLES.includes(participant?.role)) {
        throw new CosmError("invalid", "That is not a participant", "Wrap a function first: axon({ id, neuron })");
      }
      const { id } = participant;
      if (ids.has(id)) throw new CosmError("exists", `Two participants have the id ${id}`, "Give each its own.");
      ids.add(id);
    }
    for (const id of ids) this.#ids.add(id);
  }

  /** Neurons come last, as one may be woken at once and need the others. */
  async #serve(participants: readonly Participant[]): Promise<void> {
    if (participants.length === 0) return;
    if (this.#closed) throw closingError();
    await this.#hub.wire.listen(["STOP"], this.#onStop);
    const cards: Card[] = [];
    for (const one of participants) {
      if (one.role !== "engram" && one.role !== "effector") continue;
      const served = await (one.role === "engram" ? this.#engrams.add(one) : this.#effectors.add(one));
      cards.push({ id: one.id, role: one.role, version: one.version, ...served });
    }
    const axons = participants.filter((one) => one.role === "neuron");
    await this.#neurons.add(axons);
    await this.presence.add([...cards, ...axons.map(cardOf)]);
  }

  readonly #onStop = (stop: Signal): void => {
    const { wire, activities, stops } = this.#hub;
    stops?.add(stop);
    const stopped = activities.get(stop.trace_id);
    for (const activity of stopped) activity.abort(endedError(stop));
    void this.#engrams.stop(stop).then((compensated) => {
      if (stopped.length + compensated === 0) return;
      const counts = { rolled_back: stop.payload.rollback === true, cancelled: stopped.length, compensated };
      wire.post(replyTo(stop, this.id, "STOPPED", { ...counts, node: this.id }));
    });
  };

  async #close(graceMs: number): Promise<void> {
    const { wire, activities, requests, dispatcher } = this.#hub;
    const tidy = (work: Promise<void>): Promise<void> => work.catch((error) => wire.blame("Closing", error));
    (await this.#hosting.take())();
    await Promise.all(this.#receptors.map((receptor) => tidy(receptor.stop())));
    this.presence.leave();
    // Running tasks may still need the tools that are hosted beside them.
    await wire.stopSharing(["TOOL_CALL"]);
    const deadline = Date.now() + graceMs;
    while (activities.all().some(({ isRunning }) => isRunning) && Date.now() < deadline) await sleep(GRACE_POLL_MS);
    await wire.close();
    for (const activity of activities.all()) activity.abort(closingError());
    requests.close();
    dispatcher.close();
    await Promise.all([this.#neurons, this.#effectors, this.#engrams].map((host) => tidy(host.close())));
    if (this.#ownsSynapse) await this.synapse.close();
  }
}

export async function connectDendrite(options: DendriteOptions = {}): Promise<Dendrite> {
  const { id = `dendrite-${randomBytes(4).toString("hex")}` } = options;
  const namespace = checkNamespace(options.namespace ?? (process.env.COSM_NAMESPACE || DEFAULT_NAMESPACE));
  const report = reporter(options.onTrouble);
  let dendrite: ConnectedDendrite | undefined;
  const onTrouble = (trouble: Trouble): void => {
    // Whoever started to watch while it was away has not heard of its participants.
    if (trouble.kind === "reconnected") dendrite?.presence.announce();
    report(trouble);
  };
  const synapse = options.synapse ?? (await connectSynapse(options.url, { ...options, onTrouble }));
  const hub = hubOver(new Wire(synapse, namespace, id, report), synapse);
  dendrite = new ConnectedDendrite(hub, synapse, namespace, options);
  return dendrite;
}
