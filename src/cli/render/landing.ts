import { brief } from "../../model/text.ts";
import type { Written } from "../../operations/common.ts";
import type { QueueEntry } from "../../universe/verification/answers.ts";
import { writtenLines } from "./changes.ts";

/** Like `writtenLines`, for a landing that may have gone through the queue. */
export function landedLines(answer: Written & { queued?: QueueEntry }, verb: string, otherwise?: string): string[] {
  const { state, branch, ticket, landed_as, verified_as = "" } = answer.queued ?? {};
  if (state === "waiting") return [`${branch} is in the landing queue, with ticket ${ticket}. See cosm queue`];
  const isInsideBatch = state === "landed" && verified_as !== landed_as;
  return [
    ...writtenLines(answer, verb, otherwise),
    ...(isInsideBatch ? [`The gates passed on its batch, at ${brief(verified_as)}.`] : []),
  ];
}
