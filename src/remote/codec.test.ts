import fc from "fast-check";
import { expect, test } from "vitest";
import { sha256 } from "../model/hash.ts";
import { decode, encode, openMessage } from "./codec.ts";

test("any plain data comes back as it was", () => {
  const text = fc.oneof(
    fc.string({ unit: "binary" }),
    fc.constantFrom("\0", "\0u", "\0b0 1", "\ud800", "a\udfff", "\uef80", `,"\0h${"a".repeat(64)}",`, "\n"),
  );
  const key = fc.oneof(text, fc.constantFrom("__proto__", "constructor", "toJSON"));
  const bytes = fc.uint8Array().map((array) => Buffer.from(array));
  const values = [text, bytes, fc.integer(), fc.constantFrom(undefined, null, true, 0.1, Number.POSITIVE_INFINITY)];
  fc.assert(
    fc.property(fc.anything({ key, values }), (value) => {
      const message = openMessage(encode({ value }));
      expect(message.hashes).toEqual([]);
      expect(Object.entries(message.value() as object)).toEqual([["value", value]]);
    }),
    { seed: 7, numRuns: 300 },
  );
  expect(Object.keys(decode(encode({ absent: undefined })) as object)).toEqual(["absent"]);
});

test("bytes may go by their hash", () => {
  const [named, sent] = [Buffer.alloc(20_000, 1), Buffer.alloc(20_000, 2)];
  const message = openMessage(encode([named, sent], (bytes) => (bytes === named ? sha256(bytes) : undefined)));
  expect(message.hashes).toEqual([sha256(named)]);
  expect(message.value(new Map([[sha256(named), named]]))).toEqual([named, sent]);
  expect(() => message.value()).toThrow("bytes are missing");
});

test.each([
  ["nothing", Buffer.of()],
  ["a page", Buffer.from("<html>\n")],
  ["one cut short", encode([Buffer.from("abc")]).subarray(0, -1)],
  ["the same bytes twice", Buffer.from('\0["\\u0000b0 1","\\u0000b0 1"]\nx')],
  ["endless nesting", Buffer.from(`\0${"[".repeat(50_000)}${"]".repeat(50_000)}\n`)],
  ["more than the limit, deflated", encode(Buffer.alloc(200_000))],
])("%s is refused", (_, bytes) => {
  expect(() => decode(bytes, 100_000)).toThrow("A message cannot be read");
});
