// What each event of a molecule is called, in the feed and in the molecule's own history.
import type { Move } from "../../../src/model/molecules/shapes.ts";

const PHRASES: Record<Move["event"], string> = {
  nucleated: "created",
  queued: "queued",
  tackled: "put a worker on",
  step_started: "began a step of",
  step_recorded: "recorded a step of",
  step_failed: "failed a step of",
  step_added: "added a step to",
  worker_lost: "gave up on the worker of",
  stuck: "got stuck on",
  frozen: "froze",
  thawed: "thawed",
  completed: "completed",
  claim_refused: "refused a claim of",
  landed: "landed",
  collapsed: "collapsed",
  handed: "handed on",
  hand_answered: "brought an answer for",
  accepted: "accepted",
  declined: "declined",
};

/** The molecule's name is to follow. */
export const phraseOf = (event: string): string => PHRASES[event as Move["event"]] ?? event;

const ALONE = new Map([
  ["tackled", "began work"],
  ["handed", "handed it on"],
]);

/** Where the molecule goes without saying. */
export function shortPhraseOf(event: string): string {
  const phrase = phraseOf(event);
  return ALONE.get(event) ?? (phrase.includes(" ") ? phrase.replace(/ \w+$/, "") : `${phrase} it`);
}
