import { allSubjectsOf, checkNamespace, DEFAULT_NAMESPACE } from "./subjects.ts";
import type { SignalHandler, Subscription, Synapse } from "./synapse/synapse.ts";

export interface WatchOptions {
  namespace?: string;
  /** Begin with what the bus has kept. Refused unless it `canReplay`. */
  replay?: boolean;
}

/** A Doppler: it sees every Signal of a namespace and, being in no queue group, takes none from anyone. */
export async function watch(
  synapse: Synapse,
  { namespace = DEFAULT_NAMESPACE, replay }: WatchOptions,
  handler: SignalHandler,
): Promise<Subscription> {
  return synapse.subscribe(allSubjectsOf(checkNamespace(namespace)), handler, { replay });
}
