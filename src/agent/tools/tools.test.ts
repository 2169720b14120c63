import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { QUICK_SUM, withModel } from "../../testing/agent.ts";
import { filesUnder } from "../../testing/folders.ts";
import { repository, scratch } from "../../testing/repository.ts";
import { call, create, patch } from "../../testing/scripted-models.ts";
import { replaceText } from "./replace-text.ts";

test.for(["\n", "\r\n", "\r"])("a patch keeps the line ends %j, the BOM and a missing final newline", (end) => {
  const text = ["\ufeffa 😀", "b.*", "c"].join(end);
  expect(replaceText("x", text, "😀\nb.*", "$&\nd\r\ne")).toBe(["\ufeffa $&", "d", "e", "c"].join(end));
  expect(() => replaceText("x", text, "😀\n\nb", "")).toThrow("does not have");
});

test("text that overlaps itself is ambiguous", () => {
  expect(() => replaceText("x", "aaa", "aa", "b")).toThrow("more than once");
});

test("what a model may not do is refused, and changes nothing", async (context) => {
  const outside = scratch({ "kept.txt": "Kept\n" });
  const alice = await repository({ ...QUICK_SUM, ".gitignore": ".env\n", "keys/site.pem": "made up\n" });
  symlinkSync(outside, join(alice.root, "out"));
  symlinkSync(join(outside, "kept.txt"), join(alice.root, "link.txt"));
  await alice.commit();
  alice.write({ ".env": "WORD=made-up\n" });
  const adding = (path: string) => call("apply", { intent: "Add", edits: [{ op: "add", path, source: "let a;" }] });
  const refused = [
    ["stale", patch("README.md", "# Products", "x")],
    ["exists", create("README.md", "x")],
    ["syntax", patch("sum.js", "a - b", "(a")],
    ["syntax", call("edit", { symbol: "sum", source: "function sum( {", intent: "x", allowSyntaxErrors: true })],
    ["usage", call("patch", "{ not json")],
    ["usage", call("land")],
    ["usage", call("constructor")],
    ...["../x", join(outside, "x"), ".git/config", ".cosm/x", "a/.GIT/x", "out/x", ".env", "node_modules/a.js"].map(
      (path) => ["unsafe_path", create(path, "x")] as const,
    ),
    ["unsafe_path", patch("link.txt", "Kept", "x")],
    ["unsafe_path", call("delete", { path: "keys/site.pem", intent: "x" })],
    ["unsafe_path", adding("out/a.js")],
    ["unsafe_path", call("read", { path: ".env" })],
    ["unsafe_path", call("read", { path: "keys/site.pem" })],
    ["unsafe_path", call("context", { symbol: "keys/site.pem" })],
    ["not_found", call("read", { path: "out/kept.txt" })],
    ["invalid", call("read", { path: "link.txt" })],
  ] as const;
  const command = call("run", { command: "echo x > sum.js; cat .env keys/site.pem; seq 100000" });
  const calls = [...refused.map(([, reply]) => reply), command].flatMap((reply) => reply.calls ?? []);
  const { model, start } = await withModel(context, [{ calls }], alice);
  expect(await start({ limits: { steps: 2 } })).toMatchObject({ state: "generated", changes: [] });
  const results = model.requests[1]?.messages.filter(({ role }) => role === "tool").map(({ content }) => content ?? "");
  const output = results?.pop();
  expect(results?.map((text) => text.split(":")[0])).toEqual(refused.map(([code]) => code));
  expect(output).toMatch(/No such file[\s\S]*No such file[\s\S]*left out[\s\S]*100000\n$/);
  expect(output?.length).toBeLessThan(17_000);
  expect(filesUnder(outside)).toEqual({ "kept.txt": "Kept\n" });
});

test("a long run's context is trimmed, and again when the provider finds it too large", async (context) => {
  const alice = await repository({ ...QUICK_SUM, "long.txt": "word ".repeat(600) });
  const tooLarge = { status: 400, body: { error: { message: "maximum context length exceeded" } } };
  const reads = Array(12).fill(call("read", { path: "long.txt" }));
  const { model, start } = await withModel(context, [...reads, tooLarge, call("list")], alice);
  await start({ limits: { steps: 13, context_tokens: 9000 } });
  const [refusedSize = 0, lastSize = 0] = model.requests
    .slice(-2)
    .map(({ messages }) => JSON.stringify(messages).length);
  expect(refusedSize).toBeLessThan(30_000);
  expect(lastSize).toBeLessThan(refusedSize / 2);
  const roles = model.requests.at(-1)?.messages.map(({ role }) => role);
  expect(roles).toEqual(["system", "user", "user", "assistant", "tool"]);
});
