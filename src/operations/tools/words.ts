// The pieces of text that several tools' replies share.
import { groupBy } from "../../model/collections.ts";
import type { CosmError } from "../../model/errors.ts";
import { type Change, type Lease, leaseSchema, type Overlap } from "../../model/shapes.ts";
import { numberText } from "../../model/text.ts";

const MOST_LISTED = 60;

export function capped(lines: readonly string[]): string[] {
  const more = lines.length - MOST_LISTED;
  return more > 0 ? [...lines.slice(0, MOST_LISTED), `and ${numberText(more)} more`] : [...lines];
}

/** A heading over its lines, or nothing if there are none. */
export function listed(heading: string, lines: readonly string[]): string[] {
  return lines.length > 0 ? [heading, ...capped(lines)] : [];
}

/** Another agent's words are quoted, so that they cannot pass for cosm's own. */
const purpose = (intent: string): string => (intent ? ` for ${JSON.stringify(intent.slice(0, 300))}` : "");

export function leaseText({ address, agent_id, intent, expires_at }: Lease, reader: string): string {
  return agent_id === reader ? `${address}: yours` : `${address}: ${agent_id}${purpose(intent)} until ${expires_at}`;
}

export function overlapText({ address, state, agent_id, branch, intent }: Overlap): string {
  return `${address}: ${state} by ${agent_id}${branch ? ` on ${branch}` : ""}${purpose(intent)}`;
}

export function changeText({ op, path, address = path, from }: Change): string {
  return `${op} ${from ? `${from} -> ` : ""}${address}`;
}

/** One line for each file, so that its path is paid for once. */
export function byFile<Item extends { path: string }>(items: readonly Item[], word: (item: Item) => string): string[] {
  return [...groupBy(items, ({ path }) => path)].map(([path, some]) => `${path}: ${some.map(word).join(", ")}`);
}

/** The next step in terms of the tools, where they have one. Other hints name a command for the shell. */
function nextStep({ code, hint, details }: CosmError): string {
  const lease = leaseSchema.safeParse(details.lease).data;
  if (code === "leased" && lease) {
    const again = JSON.stringify({ symbols: [lease.address], wait: 45 });
    return `${lease.agent_id} holds ${lease.address}${purpose(lease.intent)}. Do not change it by other means. Work on something else, or queue for it: lease ${again}. Then read it again.`;
  }
  if (code === "stale" && "current" in details)
    return "Read it again with show, and redo your change on the new text. Nothing was written.";
  if (code === "not_found") return `${hint} Or use search.`;
  return hint;
}

export function refusalText(error: CosmError): string {
  return `${error.code}: ${error.message}\n${nextStep(error)}`;
}
