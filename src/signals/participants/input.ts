import type { ZodType } from "zod";
import { CosmError } from "../../model/errors.ts";
import { someOf } from "../../model/text.ts";
import type { Fields } from "../envelope.ts";

/** `input` as its schema reads it, if it has one. */
export function checked(schema: ZodType | undefined, input: Fields): unknown {
  const parsed = schema?.safeParse(input);
  if (!parsed) return input;
  if (parsed.success) return parsed.data;
  const problems = parsed.error.issues.map(({ path, message }) => `${path.join(".") || "input"}: ${message}`);
  throw new CosmError("invalid", `The input does not fit. ${someOf(problems)}`, "Correct it, and send it again.");
}
