// `cosm synapse`: running the local broker, and asking after a bus.
import { CosmError } from "../../model/errors.ts";
import { useOptimiser } from "../../model/optimiser.ts";
import { plural } from "../../model/text.ts";
import { type Address, parseAddress } from "../../signals/synapse/address.ts";
import { startBroker } from "../../signals/synapse/broker.ts";
import { connectSynapse } from "../../signals/synapse/connect.ts";
import { listNamespaces, stopNamespace } from "../../signals/synapse/manage.ts";
import { DEFAULT_SYNAPSE_URL } from "../../signals/synapse/settings.ts";
import type { Invocation, Outcome } from "../command.ts";
import { busOf } from "../commands/bus-flags.ts";
import { printOutcome } from "../report.ts";
import { stopSignal } from "../stop-signal.ts";
import { columns, plain } from "../terminal.ts";
import { troublePrinter } from "./trouble.ts";

export async function runBroker({ given, json }: Invocation): Promise<Outcome> {
  useOptimiser();
  const { namespace } = busOf(given);
  const { host, port } = given as { host?: string; port?: number };
  const broker = await startBroker({ host, port, namespace, onTrouble: troublePrinter() });
  stopSignal().addEventListener("abort", () => void broker.close());
  const { url } = broker;
  const finding = url === DEFAULT_SYNAPSE_URL ? "" : `Give other commands --url ${url}, or set COSM_SYNAPSE.\n`;
  const exposed = `${host} is not loopback. Whoever reaches port ${broker.port} can read every Signal, and send any.`;
  printOutcome(
    {
      value: { url, port: broker.port, namespace },
      text: () => `The broker is at\n\n  ${url}\n\n${finding}Stop it with Ctrl-C.\n`,
      warnings: broker.isLoopback ? [] : [exposed],
    },
    json,
  );
  await broker.closed;
  return { text: () => "" };
}

const urlOf = ({ given }: Invocation): string => busOf(given).url ?? DEFAULT_SYNAPSE_URL;

export async function showBus(invocation: Invocation): Promise<Outcome> {
  const synapse = await connectSynapse(urlOf(invocation));
  await synapse.close();
  const address = parseAddress(urlOf(invocation));
  const namespaces = address.scheme === "cosmo" ? await listNamespaces(address) : [];
  const rows = namespaces.map((one) => [one.namespace, plural(one.signal_count, "Signal"), `since ${one.started_at}`]);
  return {
    value: { url: synapse.url, can_replay: synapse.canReplay, namespaces },
    text: () => plain(`${[`${synapse.url} is up`, ...columns(rows, "  ")].join("\n")}\n`),
  };
}

async function soleNamespace(address: Address): Promise<string> {
  const names = (await listNamespaces(address)).map(({ namespace }) => namespace);
  const [only] = names;
  if (only === undefined)
    throw new CosmError("invalid", `${address.shown} is part of another program`, "Stop that program.");
  if (names.length === 1) return only;
  throw new CosmError("ambiguous", `${address.shown} lists ${names.join(", ")}`, "Name one with --namespace.");
}

export async function stopBroker(invocation: Invocation): Promise<Outcome> {
  const address = parseAddress(urlOf(invocation));
  if (address.scheme !== "cosmo")
    throw new CosmError("usage", `${address.shown} is not a local broker`, "Stop it the way that it was started.");
  const namespace = invocation.given.namespace ? String(invocation.given.namespace) : await soleNamespace(address);
  await stopNamespace(address, namespace);
  return { value: { url: address.shown, namespace }, text: () => plain(`Stopped ${namespace} at ${address.shown}\n`) };
}
