import fc from "fast-check";
import { expect, test } from "vitest";
import { decodeSignal, encodeSignal } from "./codec.ts";
import { newSignal } from "./envelope.ts";
import { matchesSubject } from "./subjects.ts";

test("a Signal joins its parent's trace, and ids do not repeat", () => {
  const parent = newSignal("TASK", { input: {} });
  const children = Array.from({ length: 1000 }, () => newSignal("FINAL", { result: {} }, { parent }));
  expect(children[0]).toMatchObject({ trace_id: parent.trace_id, parent_id: parent.id });
  expect(new Set(children.map(({ id }) => id)).size).toBe(1000);
});

test("needs only a type, and writes the nine keys in order", () => {
  const signal = decodeSignal('{"extra":1,"directed":{"id":"a"},"type":"STOP"}');
  expect(encodeSignal(signal).replace(/_\w{26}|\d{4}-.*Z(?=")/g, "")).toBe(
    '{"v":"1","id":"evt","trace_id":"trc","parent_id":null,"type":"STOP",' +
      '"directed":{"id":"a","type":null,"capabilities":[]},"ts":"","payload":{},"meta":{}}',
  );
});

test.for([{ v: "1.7" }, { ts: "2026-12-25T10:00:00.123456Z" }, { ts: "2026-12-25T10:00:00Z" }, { id: "evt_1" }])(
  "takes %j, as Cosmonapse does",
  (fields) => expect(decodeSignal(JSON.stringify({ type: "TASK", ...fields }))).toMatchObject(fields),
);

test.for([
  [{ v: "2" }, "malformed"],
  [{ v: "10" }, "malformed"],
  [{ v: 1 }, "malformed"],
  [{ id: null }, "malformed"],
  [{ trace_id: "evt_1" }, "malformed"],
  [{ id: `evt_${"1".repeat(200)}` }, "malformed"],
  [{ ts: "2026-13-45" }, "malformed"],
  [{ payload: null }, "malformed"],
  [{ meta: [] }, "malformed"],
  [{ directed: { capabilities: null } }, "malformed"],
  [{ type: "constructor" }, "unknown_type"],
] as const)("refuses %j", ([fields, kind]) => {
  const decode = () => decodeSignal(JSON.stringify({ type: "TASK", ...fields }));
  expect(decode).toThrow(expect.objectContaining({ code: "invalid", details: { kind } }));
});

test("refuses an oversized Signal unread", () => {
  expect(() => decodeSignal("é".repeat(500_001))).toThrow(expect.objectContaining({ code: "too_large" }));
});

test("neither sends nor takes what is nested too deeply, and brackets in text do not count", () => {
  const nested = (depth: number) => {
    const payload = { text: `\\"${"[".repeat(300)}\\`, lists: JSON.parse("[".repeat(depth) + "]".repeat(depth)) };
    return newSignal("PLAN", payload);
  };
  expect(decodeSignal(encodeSignal(nested(198))).payload).toEqual(nested(198).payload);
  expect(() => encodeSignal(nested(199))).toThrow("nested no more than 200 deep");
  expect(() => decodeSignal(JSON.stringify(nested(199)))).toThrow("nested no more than 200 deep");
});

test("any JSON comes back as it went", () => {
  const roundTrip = (json: string): void => {
    const signal = newSignal("TASK", JSON.parse(`{"__proto__":${json}}`));
    expect(JSON.stringify(decodeSignal(encodeSignal(signal)))).toBe(JSON.stringify(signal));
  };
  fc.assert(fc.property(fc.json({ stringUnit: "binary" }), roundTrip), { seed: 9 });
});

test("replaces half a character, and not what only looks like one", () => {
  const payload = { cut: "a😀".slice(0, 2), whole: "😀", code: "\\ud83d" };
  expect(decodeSignal(encodeSignal(newSignal("TASK", payload))).payload).toEqual({ ...payload, cut: "a\ufffd" });
});

test.for([
  ["a.*", ["a.b"]],
  ["a.>", ["a.b", "a.b.c"]],
  ["*.b.*", ["a.b.c"]],
  ["a", ["a"]],
] as const)("the pattern %s", ([pattern, matched]) => {
  expect(["a", "ab", "a.b", "a.b.c"].filter((subject) => matchesSubject(pattern, subject))).toEqual(matched);
});
