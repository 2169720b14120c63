// The Signal as the protocol defines it. This is stricter than the codec, which takes whatever Cosmonapse would.
import * as z from "zod";
import type { Fields } from "./envelope.ts";
import { PAYLOADS } from "./payloads.ts";
import { SIGNAL_TYPES, type SignalType } from "./types.ts";

const idWith = (prefix: string): z.ZodString =>
  z.string().regex(new RegExp(`^${prefix}[0-9A-Z]{26}$`), `must be ${prefix} and a ULID of 26 characters`);

export const envelopeSchema = z.looseObject({
  v: z
    .string()
    .regex(/^1(\..*)?$/, 'must be "1" or "1.x"')
    .describe("The protocol's version"),
  id: idWith("evt_"),
  trace_id: idWith("trc_").describe("Shared by all the Signals of one run"),
  parent_id: idWith("evt_").nullish().describe("The Signal that caused this one"),
  type: z.enum(SIGNAL_TYPES, "is no type of Signal"),
  directed: z
    .looseObject({ id: z.string().nullish(), type: z.string().nullish(), capabilities: z.array(z.string()).optional() })
    .nullish()
    .describe("The receiver of a request or an award; the sender of a reply or an announcement"),
  ts: z.iso.datetime("must be a time in UTC, such as 2026-01-31T09:00:00.000Z"),
  payload: z.looseObject({}).optional(),
  meta: z.looseObject({}).optional().describe("Annotations, which a receiver may ignore"),
});

function withoutDialect(schema: z.ZodType): Fields {
  const { $schema: _dialect, ...rest } = z.toJSONSchema(schema);
  return rest;
}

/** The JSON Schema (2020-12) of any Signal, with each type's payload under `$defs`; or of a Signal of one type. */
export function signalJsonSchema(only?: SignalType): Fields {
  const types = only ? [only] : SIGNAL_TYPES;
  const envelope = only ? envelopeSchema.extend({ type: z.literal(only) }) : envelopeSchema;
  return {
    ...z.toJSONSchema(envelope),
    title: only ?? "Signal",
    allOf: types.map((type) => ({
      if: { properties: { type: { const: type } }, required: ["type"] },
      // biome-ignore lint/suspicious/noThenProperty: it is JSON Schema's keyword.
      then: {
        properties: { payload: { $ref: `#/$defs/${type}` } },
        ...(!PAYLOADS[type].safeParse({}).success && { required: ["payload"] }),
      },
    })),
    $defs: Object.fromEntries(types.map((type) => [type, withoutDialect(PAYLOADS[type])])),
  };
}
