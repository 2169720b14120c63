// The inputs and the last step of operations whose answers come in pages.
import * as z from "zod";
import { PAGE_LENGTH, type Page } from "../model/paging.ts";
import { shellWord } from "../model/text.ts";
import { countInput } from "./common.ts";

export const pagingInput = {
  limit: countInput.default(PAGE_LENGTH).describe("The most entries of each list"),
  offset: z.number().int().nonnegative().optional().describe("How many entries to pass over: `page.next_offset`"),
};

type FlagValue = string | number | boolean | undefined;

/** `answer`, with the command that gives its next page. `flags` are the operation's inputs that are not in `words`. */
export function withNext<Answer extends { page: Page }>(
  answer: Answer,
  words: readonly string[],
  flags: Record<string, FlagValue>,
): Answer {
  const offset = answer.page.next_offset;
  if (offset === undefined) return answer;
  const given = Object.entries<FlagValue>({ ...flags, offset }).flatMap(([name, value]) => {
    if (value === undefined || value === false) return [];
    const flag = `--${name.replace(/[A-Z]/g, (capital) => `-${capital.toLowerCase()}`)}`;
    return value === true ? flag : `${flag} ${shellWord(String(value))}`;
  });
  return { ...answer, page: { ...answer.page, next: ["cosm", ...words.map(shellWord), ...given].join(" ") } };
}
