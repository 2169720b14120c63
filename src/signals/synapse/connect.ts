import { badUrlError, parseAddress } from "./address.ts";
import { connectMemory } from "./memory.ts";
import { connectReconnecting } from "./reconnecting.ts";
import { DEFAULT_SYNAPSE_URL, MAX_PENDING_BYTES, reporter, type Settings } from "./settings.ts";
import type { Synapse, SynapseOptions } from "./synapse.ts";
import { checkBrokerAddress, dialTcp } from "./tcp.ts";

/** Opens the bus that the URL names: by default COSM_SYNAPSE, or else the local TCP broker. */
export async function connectSynapse(url?: string, options: SynapseOptions = {}): Promise<Synapse> {
  const address = parseAddress(url ?? (process.env.COSM_SYNAPSE || DEFAULT_SYNAPSE_URL));
  const settings: Settings = {
    url: address.shown,
    report: reporter(options.onTrouble),
    maxPendingBytes: options.maxPendingBytes ?? MAX_PENDING_BYTES,
    timeoutMs: options.timeoutMs ?? (address.scheme === "kafka" ? 30_000 : 10_000),
  };
  switch (address.scheme) {
    case "memory":
      return connectMemory(address.location, settings);
    case "cosmo":
      checkBrokerAddress(address);
      return connectReconnecting((abort) => dialTcp(address, settings, abort), settings);
    case "nats":
    case "tls":
      return connectReconnecting(await (await import("./nats.ts")).natsDial(address, settings), settings);
    case "kafka":
      return (await import("./kafka/kafka.ts")).connectKafka(address, settings);
    default:
      throw badUrlError(`is of an unknown kind, ${address.scheme}`);
  }
}
