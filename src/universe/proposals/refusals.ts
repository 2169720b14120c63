import { CosmError } from "../../model/errors.ts";
import { brief } from "../../model/text.ts";
import type { Proposal } from "./answers.ts";

export function assertOpen({ number, state }: Pick<Proposal, "number" | "state">): void {
  if (state === "open") return;
  if (state === "closed")
    throw new CosmError("invalid", `Proposal #${number} is closed`, `Open it again: cosm proposal reopen ${number}`);
  throw new CosmError(
    "invalid",
    `Proposal #${number} has landed`,
    "Make a new one for more work: cosm proposal create",
  );
}

/** `expected` is the start of a revision's hash, or of its git commit's. */
export function assertHead(
  number: number,
  { hash, gitHash }: { hash: string; gitHash?: string },
  expected: string | undefined,
): void {
  if (expected === undefined) return;
  if (expected.length >= 4 && [hash, gitHash].some((one) => one?.startsWith(expected.toLowerCase()))) return;
  const message = `Proposal #${number} is at ${brief(hash)}, not ${brief(expected)}`;
  throw new CosmError("stale", message, `Read what it holds now: cosm proposal diff ${number}`, { revision: hash });
}

export function assertLandable({ number, state, draft }: Pick<Proposal, "number" | "state" | "draft">): void {
  assertOpen({ number, state });
  if (draft)
    throw new CosmError(
      "invalid",
      `Proposal #${number} is a draft`,
      `When it is ready: cosm proposal edit ${number} --ready`,
    );
}
