// `cosm/signals`: the envelope, the bus and its participants. It needs no universe.
export { CosmError, type ErrorCode } from "../model/errors.ts";
export type { Directed, Signal, SignalType } from "./envelope.ts";
export type { SubscribeOptions, Subscription, Synapse, SynapseOptions, Trouble } from "./synapse/synapse.ts";
