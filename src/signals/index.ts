// `cosm/signals`: the envelope, the bus and its participants. It needs no universe.
export { CosmError, type ErrorCode } from "../model/errors.ts";
export { decodeSignal, encodeSignal } from "./codec.ts";
export { type WatchOptions, watch } from "./doppler.ts";
export type { Directed, Signal, SignalType } from "./envelope.ts";
export { newSignal, type SignalOptions } from "./envelope.ts";
export { allSubjectsOf, routedSubjectOf, subjectOf } from "./subjects.ts";
export { type Broker, type BrokerOptions, startBroker } from "./synapse/broker.ts";
export { connectSynapse } from "./synapse/connect.ts";
export type { SubscribeOptions, Subscription, Synapse, SynapseOptions, Trouble } from "./synapse/synapse.ts";
export { SIGNAL_TYPES } from "./types.ts";
