import { AjvJsonSchemaValidator } from "@modelcontextprotocol/sdk/validation/ajv";
import { expect, test } from "vitest";
import { type Fields, newSignal } from "./envelope.ts";
import { signalJsonSchema } from "./schema.ts";
import { validateSignals } from "./validate.ts";

const task = newSignal("TASK", { input: {} });
const bid = newSignal("BID", { cost: 1, confidence: 2 }, { parent: task });
const line = (signal: object): string => JSON.stringify(signal);
const indented = (value: object): string => JSON.stringify(value, null, 2);

function problemsIn(text: string, kind: "errors" | "warnings" = "errors"): string[] {
  return validateSignals(text)[kind].map(({ line, field, message }) => `${line} ${field} ${message}`);
}

const { $schema: _dialect, ...schema } = signalJsonSchema();
const bySchema = new AjvJsonSchemaValidator().getValidator(schema);

test.for<[Fields, string | undefined]>([
  [{}, undefined],
  [{ v: "1.2", ts: "2026-12-25T10:00:00.123456Z", payload: { input: {}, more: 1 } }, undefined],
  [{ type: "DISCOVER", payload: undefined }, undefined],
  [{ type: "CLARIFICATION_ANSWER", payload: { answer: null } }, undefined],
  [{ type: "IMPRINT", payload: { op: "add", entry: {} } }, undefined],
  [{ type: "IMPRINT", payload: { op: "merge", entry: {} } }, "payload.merge_key is missing"],
  [{ type: "CLARIFICATION_ANSWER", payload: {} }, "payload.answer is missing"],
  [
    { type: "RECALL", payload: { query: {}, recall_mode: "x" } },
    "payload.recall_mode must be one of first, merge, all",
  ],
  [{ type: "PLAN", payload: { steps: [{}, "two"] } }, "payload.steps[1] must be an object"],
  [{ payload: undefined }, "payload.input is missing"],
  [{ payload: null }, "payload must be an object"],
  [{ type: "toString" }, "type is no type of Signal"],
  [{ id: undefined }, "id is missing"],
  [{ trace_id: task.id }, "trace_id must be trc_ and a ULID of 26 characters"],
  [{ v: "2" }, 'v must be "1" or "1.x"'],
  [{ ts: "2026-12-25T10:00:00+01:00" }, "ts must be a time in UTC, such as 2026-01-31T09:00:00.000Z"],
  [{ directed: { capabilities: null } }, "directed.capabilities must be a list"],
])("judges %j as the JSON Schema does", ([fields, problem]) => {
  const text = line({ ...task, ...fields });
  expect(problemsIn(text)).toEqual(problem ? [`1 ${problem}`] : []);
  expect(bySchema(JSON.parse(text)).valid).toBe(problem === undefined);
});

test.for([
  ["JSON lines", `\n${line(task)}\n \n${line(bid)}`, 4],
  ["an array on one line", `${line([task, bid])}\n`, 1],
  ["an indented array", indented([task, bid]), 25],
  ["indented Signals", `${indented(task)}\n\n${indented(bid)}\n`, 25],
] as const)("finds the line in %s, however it was saved", ([, text, at]) => {
  for (const saved of [text, `\uFEFF${text.replaceAll("\n", "\r\n")}`, text.replaceAll("\n", "\r")]) {
    expect(validateSignals(saved)).toEqual({
      valid: false,
      signals: 2,
      errors: [{ line: at, field: "payload.confidence", message: "must be at most 1" }],
      warnings: [],
    });
  }
});

test("goes on past a line that is not JSON, and finds where a document breaks", () => {
  expect(problemsIn(`{"v":\n${line(task)}\n7`)).toEqual(["1  is not JSON", "3  is not an object"]);
  expect(problemsIn(indented([task]).replace('"TASK"', "TASK"))).toEqual(["7  is not JSON"]);
});

test("only warns of what receivers tolerate, and takes a parent that comes later", () => {
  const child = newSignal("FINAL", { result: {} }, { parent: task });
  const orphan = { ...newSignal("FINAL", { result: {} }, { parent: bid }), constructor: 1 };
  const text = [child, task, task, orphan].map(line).join("\n");
  expect(validateSignals(text).valid).toBe(true);
  expect(problemsIn(text, "warnings")).toEqual([
    "3 id repeats that of line 2",
    "4 constructor is not in the envelope, and receivers drop it",
    "4 parent_id names a Signal that is not here",
  ]);
});
