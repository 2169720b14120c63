// Dendrites on a bus of one test's own, with a record of all that crosses it.
import { randomUUID } from "node:crypto";
import { onTestFinished, vi } from "vitest";
import { connectDendrite } from "../signals/dendrite/connect.ts";
import type { Dendrite, DendriteOptions, Participant } from "../signals/dendrite/dendrite.ts";
import type { Signal, SignalType } from "../signals/envelope.ts";
import { allSubjectsOf } from "../signals/subjects.ts";
import { connectSynapse } from "../signals/synapse/connect.ts";
import type { Trouble } from "../signals/synapse/synapse.ts";

export async function testBus(url = `memory://${randomUUID()}`, options: DendriteOptions = {}) {
  const namespace = options.namespace ?? "test";
  const signals: Signal[] = [];
  const troubles: Trouble[] = [];
  const dendrites: Dendrite[] = [];
  const synapse = await connectSynapse(url, { onTrouble: () => {} });
  await synapse.subscribe(allSubjectsOf(namespace), (signal) => void signals.push(signal));
  onTestFinished(async () => {
    await Promise.all(dendrites.map((dendrite) => dendrite.close({ graceMs: 0 })));
    await synapse.close();
  });
  const all = (type: SignalType) => signals.filter((signal) => signal.type === type);
  return {
    url,
    namespace,
    synapse,
    signals,
    troubles,
    all,
    /** Another process, hosting these. */
    async join(...participants: Participant[]) {
      const onTrouble = (trouble: Trouble) => void troubles.push(trouble);
      const dendrite = await connectDendrite({ url, namespace, onTrouble, ...options });
      dendrites.push(dendrite);
      await dendrite.host(...participants);
      return dendrite;
    },
    /** Waits for the `count`th Signal of a type. */
    seen: (type: SignalType, count = 1) =>
      vi.waitFor(() => all(type)[count - 1] ?? Promise.reject(new Error(`No ${type} number ${count}`)), {
        interval: 5,
        timeout: 15_000,
      }),
    typesOn: (traceId: string) => signals.filter(({ trace_id }) => trace_id === traceId).map(({ type }) => type),
  };
}

export type TestBus = Awaited<ReturnType<typeof testBus>>;

/** A neuron or a tool that ends only when it is aborted. */
export function hang(_input: unknown, { abortSignal }: { abortSignal: AbortSignal }): Promise<never> {
  return new Promise((_, reject) => abortSignal.addEventListener("abort", () => reject(abortSignal.reason)));
}
