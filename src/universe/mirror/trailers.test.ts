import fc from "fast-check";
import { expect, test } from "vitest";
import { commitMessageOf, readMessage } from "./trailers.ts";

test("lineage of any text is read back from the message", () => {
  const text = fc.oneof(fc.string({ unit: "binary" }), fc.constantFrom("a\n\nCosm-Agent: b", '"quoted"', " ", "\r"));
  const lineage = fc.record({ agent_id: text, model: text, run_id: text, prompt: text, tokens: fc.nat() });
  fc.assert(
    fc.property(lineage, (given) => {
      const revision = { ...given, intent: "Subject\n\nCosm-Model: only mentioned" };
      expect(readMessage(commitMessageOf([revision], { prompts: true }))).toEqual(revision);
    }),
    { seed: 5 },
  );
});

test("a squash lists its intents, sums its costs, and names no one agent", () => {
  const message = commitMessageOf([
    { intent: "Raise the tax", agent_id: "alice", tokens: 1, prompt: "private" },
    { intent: "Round it", agent_id: "bob", tokens: 2 },
  ]);
  expect(message).not.toContain("private");
  expect(readMessage(message)).toEqual({
    intent: "Raise the tax, and 1 more change\n\n- Raise the tax\n- Round it",
    tokens: 3,
  });
});

test("others' trailers stay in the intent, and a cost that is no number is left out", () => {
  expect(readMessage("Fix\n\nCosm-Tokens: many\nSigned-off-by: Grace\n")).toEqual({
    intent: "Fix\n\nSigned-off-by: Grace",
  });
});
