// What a batch says to the model, and to its reviewers.
import { unique } from "../../model/collections.ts";
import { shortHash } from "../../model/hash.ts";
import { clipped, someOf } from "../../model/text.ts";
import type { Run } from "../record.ts";
import type { Contract, Ripple } from "./ripples.ts";

const MOST_PATCH_CHARACTERS = 4000;

/**
 * In a proposal's text, so that no machine proposes the same again, even after it has been declined. It is made from the
 * change, which git may give another revision.
 */
export const markOf = ({ contracts }: Ripple): string => `Follows:${shortHash(JSON.stringify(contracts))}`;

function contractLine({ address, change, now }: Contract): string {
  return `- ${address} ${change}${now ? `. It is now ${now.address}: ${now.signature}` : ""}`;
}

export function titleOf(ripples: readonly Ripple[]): string {
  const names = ripples.flatMap(({ contracts }) => contracts.map(({ address }) => address.replace(/^.*#/s, "")));
  return clipped(`Follow the change to ${someOf(unique(names))}`, 100);
}

/** A linked universe's readers may not be this one's, so they are given its declarations, but not its name or code. */
export function taskOf(ripples: readonly Ripple[], dependants: readonly string[]): string {
  const described = ripples.flatMap(({ linked, intent, contracts }) => [
    linked ? "\nIn a project that this one uses:" : `\nFor ${JSON.stringify(intent)}:`,
    ...contracts.flatMap((one) => [contractLine(one), ...(linked ? [] : [one.patch.slice(0, MOST_PATCH_CHARACTERS)])]),
  ]);
  return [
    titleOf(ripples),
    ...described,
    "\nUpdate these dependants, in this order. Keep that change as it is, and change nothing else.",
    ...dependants.map((address, at) => `${at + 1}. ${address}`),
    "If none of them needs a change, call give_up and say so.",
  ].join("\n");
}

export function bodyOf(ripples: readonly Ripple[], { state, reason, run_id }: Run): string {
  return [
    ...ripples.flatMap(({ contracts }) => contracts.map(contractLine)),
    "",
    state === "verified" ? "The gates passed." : `Not verified: ${reason?.message}`,
    `Written by ${run_id}.`,
    "",
    ...ripples.map(markOf),
  ].join("\n");
}
