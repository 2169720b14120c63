// A task on the wire: the Signal that starts it, the bidding for it, and what its reply means.
import { CosmError } from "../../model/errors.ts";
import { isFields } from "../codec.ts";
import { type Fields, newSignal, newTraceId, type Signal } from "../envelope.ts";
import type { Offer, Task } from "../participants/context.ts";
import { fieldsIn, numberIn, present, textIn, textsIn } from "../participants/payloads.ts";
import type { Requests } from "./requests.ts";
import type { Wire } from "./wire.ts";

const BIDDING_MS = 250;

export const isFinalizing = ({ finalize, traceId }: Task): boolean => finalize ?? traceId === undefined;

const offerOf = ({ offer }: Task): Offer => (typeof offer === "object" ? offer : {});

/** The traces whose tasks are waiting for this one, outermost first. A question holds them all up. */
export const waitingTracesOf = ({ meta }: Signal): string[] => textsIn(meta.waiting_traces);

export function describeRoute({ neuron, capabilities = [] }: Task): string {
  return neuron ?? (capabilities.length > 0 ? `a neuron that can ${capabilities.join(", ")}` : "any neuron");
}

function check({ input = {}, neuron, offer }: Task): void {
  if (!isFields(input)) throw new CosmError("invalid", "A task's input must be an object", 'Wrap it: {"value": …}');
  if (neuron && offer) throw new CosmError("usage", "An offer cannot name its neuron", "Give capabilities instead.");
}

/** The TASK, or the TASK_OFFER. */
export function openingOf(task: Task, from: string, attempt = 0): Signal {
  check(task);
  const { neuron, capabilities, input = {}, parent, offer } = task;
  const traceId = (attempt === 0 && task.traceId) || newTraceId();
  const meta: Fields = task.meta ? { from, ...task.meta } : { from };
  if (parent && parent.trace_id !== traceId) meta.parent_trace_id = parent.trace_id;
  if (task.retries) meta.attempt = attempt;
  const payload: Fields = { input };
  if (capabilities?.length) payload.capabilities = capabilities;
  if (offer) {
    payload.deadline_ms = offerOf(task).deadlineMs ?? BIDDING_MS;
    return newSignal("TASK_OFFER", payload, { parent, traceId, meta });
  }
  if (task.contextRef) payload.context_ref = task.contextRef;
  if (isFinalizing(task)) payload.finalize = true;
  return newSignal("TASK", payload, { parent, traceId, meta, directed: neuron ? { id: neuron } : undefined });
}

const RANKS: Record<NonNullable<Offer["select"]>, (bid: Signal) => number> = {
  first_bid: () => 0,
  lowest_cost: ({ payload }) => numberIn(payload.cost) ?? Number.MAX_VALUE,
  highest_confidence: ({ payload }) => -(numberIn(payload.confidence) ?? -1),
};

/** Takes bids, declines the losers, and gives the award that it sent. */
export async function auction(wire: Wire, requests: Requests, task: Task, offer: Signal): Promise<Signal> {
  const { select = "first_bid", deadlineMs = BIDDING_MS } = offerOf(task);
  const bids = await requests.send(offer, { type: "BID", withinMs: deadlineMs, gather: select !== "first_bid" });
  const rank = RANKS[select];
  const [winner, ...losers] = bids.filter((bid) => bid.directed?.id).sort((left, right) => rank(left) - rank(right));
  if (!winner) {
    const hint = "See who is on the bus with `cosm registry`, or take bids for longer.";
    throw new CosmError("timeout", `No bid from ${describeRoute(task)} in ${deadlineMs} ms`, hint);
  }
  const to = (bid: Signal): Parameters<typeof newSignal>[2] => ({ parent: bid, directed: { id: bid.directed?.id } });
  for (const bid of losers) wire.post(newSignal("TASK_DECLINED", { reason: "Another bid won" }, to(bid)));
  const terms = {
    winning_bid: winner.payload,
    context_ref: task.contextRef,
    finalize: isFinalizing(task) || undefined,
  };
  const payload = present({ input: offer.payload.input, ...terms });
  const award = newSignal("TASK_AWARDED", payload, { ...to(winner), meta: offer.meta });
  await wire.send(award);
  return award;
}

/** What an AGENT_OUTPUT or a FINAL carries. Any other reply is thrown, with the Signal in `details.signal`. */
export function outputOf(signal: Signal): Fields {
  const { type, payload, directed, meta } = signal;
  if (type === "AGENT_OUTPUT" || type === "FINAL") return fieldsIn(payload.output ?? payload.result);
  const who = directed?.id ?? "The neuron";
  if (type !== "ERROR") throw new CosmError("incomplete", `${who} has a question`, "Run: cosm answer", { signal });
  const message = `${who} failed (${textIn(payload.code) ?? "ERROR"}): ${textIn(payload.message) ?? "no reason given"}`;
  throw new CosmError("incomplete", message, textIn(meta.hint) ?? "See the whole run with: cosm prism", { signal });
}
