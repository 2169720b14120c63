// `cosm synapse join`: this universe on a bus.
import { once } from "node:events";
import { cosmAgent } from "../../brain/universe/agent-neuron.ts";
import { cosmEffector } from "../../brain/universe/effector.ts";
import { universeEvents } from "../../brain/universe/publisher.ts";
import { useOptimiser } from "../../model/optimiser.ts";
import { connectDendrite } from "../../signals/dendrite/connect.ts";
import { axon } from "../../signals/participants/axon.ts";
import type { Invocation, Outcome } from "../command.ts";
import { busOf } from "../commands/bus-flags.ts";
import { printOutcome } from "../report.ts";
import { stopSignal } from "../stop-signal.ts";
import { troublePrinter } from "./trouble.ts";

export async function join({ given, cwd, agent, json }: Invocation): Promise<Outcome> {
  useOptimiser();
  const onTrouble = troublePrinter();
  const participants = [
    universeEvents({
      cwd,
      fromStart: given.fromStart === true,
      onFailure: ({ message }) => onTrouble({ kind: "disconnected", message }),
    }),
    ...(given.tools ? [cosmEffector({ cwd, agent })] : []),
    ...(given.neuron
      ? [axon({ id: "cosm-agent", capabilities: ["code"], neuron: cosmAgent({ cwd, agent }), concurrency: 4 })]
      : []),
  ];
  const dendrite = await connectDendrite({ ...busOf(given), onTrouble });
  try {
    await dendrite.host(...participants);
    const stopped = once(stopSignal(), "abort");
    const value = {
      url: dendrite.synapse.url,
      namespace: dendrite.namespace,
      participants: participants.map(({ id }) => id),
    };
    const text = (): string =>
      `On ${value.url}, in ${value.namespace}: ${value.participants.join(", ")}\nStop it with Ctrl-C.\n`;
    printOutcome({ value, text }, json);
    await stopped;
  } finally {
    await dendrite.close();
  }
  return { text: () => "" };
}
