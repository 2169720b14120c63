import { chmodSync, existsSync, readdirSync, readFileSync, statSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { type Files, refusal, scratch, writeFiles } from "../../testing/repository.ts";
import { rewriteAll } from "./files.ts";
import { KINDS } from "./kinds.ts";
import { Studio } from "./studio.ts";

const DESK = "neurons/desk.ts";
const OTHERS = {
  "engrams/notes.ts": 'export const notes = engram({ id: "notes" });\n',
  "engrams/diary.ts": 'export const diary = engram({ id: "diary" });\n',
};

function open(files: Files) {
  const root = scratch(files);
  const studio = new Studio(root);
  const part = (id: string) => studio.board().parts.find((one) => one.id === id);
  const edit = (id: string, verb: string, more = {}) =>
    studio.edit({ verb, key: part(id).key, version: part(id).version, ...more });
  return { root, studio, part, edit, read: (path = DESK) => readFileSync(join(root, path), "utf8") };
}

const withDesk = (spec: string) => open({ ...OTHERS, [DESK]: `export default axon(${spec});\n` });

test.each([
  ["wire", '{ id: "desk" }', '{ id: "desk", engrams: ["diary"] }'],
  ["wire", "{ id: 'desk', engrams: ['notes'] as const }", "{ id: 'desk', engrams: ['notes', 'diary'] as const }"],
  ["wire", '{\n\tid: "desk" // why\n}', '{\n\tid: "desk", // why\n\tengrams: ["diary"]\n}'],
  ["wire", '{ id: "desk", engrams: [/* none yet */] }', '{ id: "desk", engrams: ["diary"/* none yet */] }'],
  ["unwire", '{\n  id: "desk",\n  engrams: ["diary"],\n}', '{\n  id: "desk",\n}'],
  ["unwire", '{ id: "desk", engrams: ["diary", "notes"] }', '{ id: "desk", engrams: ["notes"] }'],
  ["unwire", '{ id: "desk", engrams: ["diary" /* a */, "notes"] }', '{ id: "desk", engrams: [ /* a */ "notes"] }'],
  ["unwire", '{ id: "desk", engrams: [\n  "diary", // a\n] }', '{ id: "desk", engrams: [\n   // a\n] }'],
  [
    "unwire",
    '{ id: "desk", engrams: [\n  "notes", // a\n  "diary",] }',
    '{ id: "desk", engrams: [\n  "notes", // a\n  ] }',
  ],
])("%s in %j", async (verb, before, after) => {
  const { edit, read } = withDesk(before);
  await edit("desk", verb, { to: "diary" });
  expect(read()).toBe(`export default axon(${after});\n`);
});

const BY_HAND = `// 🏕 Written by hand.
import { axon as declare } from "cosm/signals";

/** Serves. */
async function serve(input, { recall }) {
  return recall("notes"); // not "notes" in a comment
}

const desk = declare({
  id:   "desk", // aligned
  neuron: serve,
  engrams: [
    "notes", // the first remembers answers
  ],
});
export { desk };
export const label = "notes";`;

test.each([
  ["LF", (text: string) => text],
  ["CRLF with a BOM", (text: string) => `\uFEFF${text.replaceAll("\n", "\r\n")}`],
  ["CR", (text: string) => text.replaceAll("\n", "\r")],
])("a hand-written module with %s keeps every other byte, and undo gives all back", async (_name, saved) => {
  const { root, studio, part, edit, read } = open({ ...OTHERS, [DESK]: saved(BY_HAND) });
  chmodSync(join(root, DESK), 0o775);
  await edit("desk", "wire", { to: "diary" });
  await edit("desk", "set", { name: "on", value: "revision.landed" });
  const { notes } = await edit("notes", "rename", { id: "log" });
  const { neuron: was } = await studio.code(part("desk").key);
  await edit("desk", "rewrite", { was, code: was.replace("  return", "  await input;\n  return") });
  const expected = BY_HAND.replace('  return recall("notes")', '  await input;\n  return recall("log")').replace(
    '"notes", // the first remembers answers\n  ],',
    '"log", // the first remembers answers\n    "diary",\n  ],\n  on: { event: "revision.landed" },',
  );
  expect(read()).toBe(saved(expected));
  expect(notes).toEqual([`${DESK}:19 still says "notes".`]);
  expect(statSync(join(root, DESK)).mode & 0o777).toBe(0o775);
  while (studio.board().can_undo) studio.undo();
  expect([read(), read("engrams/notes.ts")]).toEqual([saved(BY_HAND), OTHERS["engrams/notes.ts"]]);
});

test("an undo can be redone until the next edit, and keeps a copy of a function that was typed", async () => {
  const { studio, part, edit, read } = open({ ...OTHERS, [DESK]: BY_HAND });
  const { neuron: was } = await studio.code(part("desk").key);
  await edit("desk", "rewrite", { was, code: was.replace("  return", "  await input;\n  return") });
  const typed = read();
  expect(studio.undo().notes).toEqual(["The module is kept as removed/desk.ts."]);
  expect([read(), read("removed/desk.ts")]).toEqual([BY_HAND, typed]);
  studio.redo();
  expect(read()).toBe(typed);
  studio.undo();
  await edit("desk", "wire", { to: "diary" });
  expect(() => studio.redo()).toThrow("nothing to redo");
  expect(read("removed/desk-2.ts")).toBe(typed);
});

test("a participant in an array is known by its id, and a new id keeps its place on the canvas", async () => {
  const list = (...ids: string[]) => `export default [${ids.map((id) => `axon({ id: "${id}", neuron: () => 0 })`)}];`;
  const { root, studio, part, edit, read } = open({ [DESK]: list("one", "two") });
  const { key } = part("two");
  studio.move([[key, [5, 6]]]);
  writeFiles(root, { [DESK]: list("zero", "one", "two") });
  await studio.edit({ verb: "rewrite", key, was: "() => 0", code: "() => 2" });
  expect(read()).toBe(list("zero", "one", "two").replace("0 })]", "2 })]"));
  await edit("two", "rename", { id: "last" });
  expect(new Map(studio.board().positions).get(part("last").key)).toEqual([5, 6]);
});

test("a newer hand edit is never written over", async () => {
  const { root, studio, part, edit, read } = open({ ...OTHERS, [DESK]: BY_HAND });
  const { key, version } = part("desk");
  const { neuron: was } = await studio.code(key);
  await edit("desk", "set", { name: "concurrency", value: 2 });
  const newer = read().replace("Serves.", "Serves well.");
  writeFiles(root, { [DESK]: newer });
  await refusal(studio.edit({ verb: "wire", key, version, to: "diary" }), "stale");
  await refusal(studio.edit({ verb: "rewrite", key, was, code: "function serve() {}" }), "stale");
  expect(() => studio.undo()).toThrow("has changed meanwhile");
  expect(read()).toBe(newer);
});

test.each([
  ['{ id: "desk", engrams: ["notes", ...more] }', "computes its engrams"],
  ['{ id: "desk", engrams }', "computes its engrams"],
  ['{ id: "desk", ...shared }', "spread"],
  ['{ id: "desk", engrams: [], engrams: [] }', "twice"],
  ["{ id: ID }", "id is not written out"],
  ["settings", "not written out as one object"],
])("%s is not edited", async (spec, reason) => {
  const { edit, read } = withDesk(spec);
  await expect(edit("desk", "wire", { to: "diary" })).rejects.toThrow(reason);
  expect(read()).toBe(`export default axon(${spec});\n`);
});

test("a half-typed module, a link and another encoding are read-only, and nothing is run", async () => {
  const latin = Buffer.from('export default engram({ id: "old" }); // caf\xe9', "latin1");
  const outside = 'process.exit(1);\nexport default await cosmEffector({ id: "linked" });';
  const { root, studio, part } = open({ [DESK]: BY_HAND, "engrams/old.ts": latin, "outside.ts": outside });
  symlinkSync("../outside.ts", join(root, "engrams/linked.ts"));
  expect(part("desk").read_only).toBeUndefined();
  writeFiles(root, { [DESK]: BY_HAND.replace("neuron: serve,", "neuron: serve serve") });
  expect(studio.board().parts.map(({ role, read_only }) => `${role}: ${read_only}`)).toEqual([
    expect.stringContaining(`neuron: ${DESK} has a syntax error on line 11`),
    "effector: engrams/linked.ts is a link to another file.",
    "engram: engrams/old.ts is not saved as UTF-8.",
  ]);
});

test("bad names, values and functions are refused", async () => {
  const { studio, part, edit, read } = open({ ...OTHERS, [DESK]: BY_HAND });
  for (const id of ["../up", 'a"b', "", "__proto__", "nul", "a b"])
    await refusal(studio.edit({ verb: "place", kind: "axon", id }), "invalid");
  for (const id of ["notes", "Notes"]) await refusal(edit("desk", "rename", { id }), "exists");
  await refusal(edit("notes", "wire", { to: "desk" }), "invalid");
  await refusal(edit("notes", "set", { name: "store", value: "disk" }), "invalid");
  await refusal(edit("desk", "set", { name: "concurrency", value: 0.5 }), "invalid");
  await refusal(edit("desk", "set", { name: "neuron", value: "x" }), "not_found");
  const { neuron: was } = await studio.code(part("desk").key);
  await refusal(edit("desk", "rewrite", { was, code: "function serve( {" }), "syntax");
  await refusal(edit("desk", "rewrite", { was, code: "function other() {}" }), "invalid");
  expect(read()).toBe(BY_HAND);
});

test("every kind is placed beside what is there, and any text stays text", async () => {
  const { studio, part, edit, read } = open({
    "neurons/Axon.ts": "// mine",
    "effectors/q.ts": "export default mcpEffector({ id: 'q' })",
  });
  for (const kind of Object.keys(KINDS)) await studio.edit({ verb: "place", kind, id: kind });
  expect(studio.board().parts.filter(({ id, kind, read_only }) => id === kind && !read_only)).toHaveLength(7);
  expect([part("axon").path, read("neurons/Axon.ts")]).toEqual(["neurons/axon-2.ts", "// mine"]);
  expect(["httpReceptor", "chatReceptor"].map((id) => part(id).settings.port.value)).toEqual([8080, 8081]);
  const words = fc.string({ unit: fc.constantFrom(..."\"'`\\\n\r\u2028${}*/🏕x ", "\ud800") });
  const staysText = fc.asyncProperty(fc.array(words, { minLength: 1, maxLength: 2 }), async (value) => {
    await edit("q", "set", { name: "args", value });
    const declared = new Function("mcpEffector", read("effectors/q.ts").replace("export default", "return"));
    expect(declared((spec) => spec)).toEqual({ id: "q", args: value });
  });
  await fc.assert(staysText, { seed: 9, numRuns: 40 });
});

test("removal sets the module aside and takes out its wires", async () => {
  const both = 'export const a = engram({ id: "a" });\n\n// Kept.\nexport const b = engram({ id: "b" });\n';
  const user = 'import { diary } from "../engrams/diary.js";\n';
  const files = { [DESK]: BY_HAND, "engrams/both.ts": both, "once/use.ts": user, "removed/notes.ts": "// earlier" };
  const { root, part, edit, read } = open({ ...OTHERS, ...files });
  const { notes } = await edit("notes", "remove");
  expect(notes.slice(0, 2)).toEqual(["The module is kept as removed/notes-2.ts.", `${DESK}:6 still says "notes".`]);
  expect([read("removed/notes.ts"), read("removed/notes-2.ts")]).toEqual(["// earlier", OTHERS["engrams/notes.ts"]]);
  expect([existsSync(join(root, "engrams/notes.ts")), part("desk").wires]).toEqual([false, []]);
  await edit("a", "remove");
  expect([read("engrams/both.ts"), read("removed/both.ts")]).toEqual([both.slice(both.indexOf("//")), both]);
  await refusal(edit("diary", "remove"), "in_use");
});

test("removal leaves a participant that is not drawn, and arrays are drawn but schemas are not", async () => {
  const rest = `export const many = ["x"].map((id) => axon({ id }));
    export const row = z.object({ id: z.string() });
    const b = axon({ id: "b" });
    export default [b, axon({ id: "c" })];`;
  const { studio, edit, read } = open({ ...OTHERS, [DESK]: `export const a = axon({ id: "a" });\n${rest}` });
  await edit("a", "remove");
  await refusal(edit("c", "remove"), "in_use");
  await edit("c", "wire", { to: "notes" });
  expect(read()).toBe(rest.replace('"c"', '"c", engrams: ["notes"]'));
  expect(studio.board().parts.map(({ id }) => id)).toEqual(["b", "c", "diary", "notes"]);
});

test.each([
  'import { b } from "../lib/b.ts";\nexport { b };\n',
  'import { b } from "../lib/b.ts";\nexport default [b];\n',
  'export const [b, c] = ["b", "c"].map((id) => axon({ id }));\n',
  'export let b;\nb = axon({ id: "b" });\n',
])("removal leaves %j", async (rest) => {
  const { edit, read } = open({ [DESK]: `${rest}export const a = axon({ id: "a" });\n` });
  await edit("a", "remove");
  expect(read()).toBe(rest);
});

test.each(['import { x } from "../engrams/notes.js";\nconst y = (;', 'import { x } from "#engrams/notes.ts";'])(
  "what %j may import is not removed",
  async (importer) => {
    await refusal(open({ ...OTHERS, [DESK]: importer }).edit("notes", "remove"), "in_use");
  },
);

test("a private module stays private when it is removed and brought back", async () => {
  const { root, studio, edit } = open(OTHERS);
  const modeOf = (path: string) => statSync(join(root, path)).mode & 0o777;
  chmodSync(join(root, "engrams/notes.ts"), 0o600);
  await edit("notes", "remove");
  expect(modeOf("removed/notes.ts")).toBe(0o600);
  studio.undo();
  expect(modeOf("engrams/notes.ts")).toBe(0o600);
});

test("a folder that leads out of the project is read-only, and a file of types is no problem", async () => {
  const { root, studio, edit } = open({ [DESK]: 'import "../types.d.ts";', "types.d.ts": "export const v: string;" });
  symlinkSync(join(scratch(OTHERS), "engrams"), join(root, "engrams"));
  await expect(edit("notes", "remove")).rejects.toThrow("linked folder");
  expect(studio.board().problems).toEqual([]);
});

test("a neuron's new name reaches tasks and calls, and data that only looks like them is listed", async () => {
  const code = (id: string) => `export default axon({ id: "${id}" });
    dendrite.dispatch({ neuron: "${id}" }), this.context.call("${id}"), { neuron: "${id}", input }, { neuron: "${id}" };
    [{ neuron: "a", rate: 3 }], String.prototype.trim.call("a");`;
  const { edit, read } = open({ [DESK]: code("a") });
  expect((await edit("a", "rename", { id: "b" })).notes).toEqual([`${DESK}:3 still says "a".`]);
  expect(read()).toBe(code("b"));
});

test("neither a new name nor a new function changes the code beside it", async () => {
  const spec = (id: string) =>
    `{ id: "desk", neuron: () => ({ answers: [f.call("notes"), "notes"] }), answers: "${id}",\n}`;
  const { studio, part, edit, read } = withDesk(spec("notes"));
  await edit("notes", "rename", { id: "log" });
  const { neuron: was } = await studio.code(part("desk").key);
  await refusal(edit("desk", "rewrite", { was, code: `${was} // why` }), "invalid");
  expect(read()).toBe(`export default axon(${spec("log")});\n`);
});

test("a rename follows imports to the project's own helpers, and no further", async () => {
  const helper = 'import "notes";\nexport const look = ({ recall }) => recall("notes");';
  const shared = scratch({ "far.ts": helper });
  const desk = 'import "../lib/look.js";\nimport "../shared/far.ts";';
  const { root, edit, read } = open({ ...OTHERS, [DESK]: desk, "lib/look.ts": helper });
  symlinkSync(shared, join(root, "shared"));
  expect((await edit("notes", "rename", { id: "log" })).notes).toEqual([]);
  expect([read("lib/look.ts"), read("shared/far.ts")]).toEqual([helper.replace('("notes")', '("log")'), helper]);
});

test("a write that fails takes back those before it", () => {
  const { root, read } = open({ [DESK]: "old" });
  const tooLong = { path: `new/${"x".repeat(300)}.ts`, after: "" };
  expect(() => rewriteAll(root, [{ path: DESK, before: "old", after: "new" }, tooLong])).toThrow("ENAMETOOLONG");
  expect([read(), readdirSync(join(root, "new"))]).toEqual(["old", []]);
});

test("the example is read as it is hosted", () => {
  const { parts } = new Studio(join(import.meta.dirname, "../../../examples/reviewer")).board();
  expect(parts.map(({ role, id, wires }) => [role, id, ...wires.map(({ to }) => to)].join(" "))).toEqual([
    "receptor universe",
    "neuron fixer cosm",
    "neuron reviewer fixer cosm decisions",
    "effector cosm",
    "engram decisions",
  ]);
  expect(parts[0].settings).toEqual({});
});

test("positions are kept, and a file that holds something else is left alone", () => {
  const { root, studio, read } = open({});
  studio.move([["b", [1, 2]]]);
  studio.move([["__proto__", [3, 4]]]);
  expect(read("genesis.json")).toBe('{\n  "__proto__": [3, 4],\n  "b": [1, 2]\n}\n');
  writeFiles(root, { "genesis.json": '{"chain": "main"}' });
  expect(studio.board().positions).toEqual([]);
  expect(() => studio.move([["b", [1, 2]]])).toThrow("does not hold positions");
});
