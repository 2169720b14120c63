import { chmodSync, readdirSync, readFileSync, rmSync, statSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { parse } from "jsonc-parser";
import { parse as parseToml } from "smol-toml";
import { expect, test } from "vitest";
import { filesUnder } from "../../testing/folders.ts";
import { scratch, writeFiles } from "../../testing/repository.ts";
import { HOST_NAMES } from "../names.ts";
import { JsonText } from "./json-text.ts";
import { setUp } from "./setup.ts";

const SETTINGS = `// Ours.
{
\t"permissions": { "allow": ["Bash(ls)"] }, /* kept */
\t"__proto__": "😀",
\t"hooks": {
\t\t"Stop": [
\t\t\t{ "hooks": [{ "type": "command", "command": "say done" }] } // last
\t\t]
\t}
}
`;

const THEIRS = {
  ".mcp.json": '{"mcpServers":{"other":{"command":"x"}}}\n',
  ".claude/settings.json": SETTINGS,
  ".gemini/settings.json": SETTINGS,
  ".cursor/hooks.json":
    '{\n    "version": 1,\n    "hooks": {\n        "stop": [\n            {"command": "x"},\n        ],\n    },\n}\n',
  ".codex/config.toml": '# Ours.\nmodel = "m"\n\n[mcp_servers.other]\ncommand = "x" # kept\n',
  "AGENTS.md": "# Notes\n\nBe brief.\n",
  "CLAUDE.md": "Be kind.\n",
};

const SAVINGS: Record<string, (text: string) => string> = {
  plain: (text) => text,
  "CRLF and a BOM": (text) => `\uFEFF${text.replaceAll("\n", "\r\n")}`,
  "no last line end": (text) => text.trimEnd(),
  "blank lines at the end": (text) => `${text}\n\n`,
};

const read = (cwd: string, path: string) => readFileSync(join(cwd, path), "utf8").replace("\uFEFF", "");

test.each(Object.keys(SAVINGS))("merges, repeats, and removes to the byte: %s", (saving) => {
  const cwd = scratch(Object.fromEntries(Object.entries(THEIRS).map(([path, text]) => [path, SAVINGS[saving](text)])));
  const before = filesUnder(cwd);
  for (const host of HOST_NAMES) setUp({ host, cwd });
  for (const host of HOST_NAMES) expect(setUp({ host, cwd }).changed).toEqual([]);
  const server = { command: "cosm", args: ["mcp"] };
  expect(JSON.parse(read(cwd, ".mcp.json")).mcpServers).toEqual({ other: { command: "x" }, cosm: server });
  expect(parseToml(read(cwd, ".codex/config.toml")).mcp_servers).toEqual({ other: { command: "x" }, cosm: server });
  expect(parse(read(cwd, ".claude/settings.json")).hooks.Stop).toMatchObject([
    { hooks: [{ command: "say done" }] },
    { hooks: [{ command: "cosm hook claude || exit 1" }] },
  ]);
  expect(read(cwd, ".claude/settings.json")).not.toMatch(saving.includes("CRLF") ? /^ |[^\r]\n/m : /^ |\r/m);
  expect(read(cwd, "CLAUDE.md")).toContain("cosm:begin");
  for (const host of HOST_NAMES) setUp({ host, cwd, remove: true });
  expect(filesUnder(cwd)).toEqual(before);
});

test("marks in a code fence are the user's own text", () => {
  const own = "```md\n<!-- cosm:begin -->\nMine.\n<!-- cosm:end -->\n```\n";
  const cwd = scratch({ "AGENTS.md": own });
  setUp({ host: "codex", cwd });
  expect(read(cwd, "AGENTS.md").startsWith(`${own}\n<!-- cosm:begin`)).toBe(true);
  setUp({ host: "codex", cwd, remove: true });
  expect(filesUnder(cwd)).toEqual({ "AGENTS.md": own });
});

test("removing leaves what another host needs, and in the end nothing", () => {
  const cwd = scratch();
  expect(setUp({ host: "codex", cwd, dryRun: true }).changed).toContain(".codex/hooks.json");
  expect(readdirSync(cwd)).toEqual([]);
  setUp({ host: "cursor", cwd });
  const ofCursor = filesUnder(cwd);
  setUp({ host: "codex", cwd });
  expect(setUp({ host: "codex", cwd, remove: true }).changed.sort()).toEqual([
    ".codex/config.toml",
    ".codex/hooks.json",
  ]);
  expect(filesUnder(cwd)).toEqual(ofCursor);
  setUp({ host: "cursor", cwd, remove: true });
  expect(readdirSync(cwd)).toEqual([]);
});

test.each([
  ["claude", ".claude/settings.json", '{\n  "a": 1\n  "b": 2\n}', /syntax error at line 3: comma expected/],
  ["claude", ".claude/settings.json", '{"hooks": {"Stop": {}}}', /must have an array at hooks.Stop/],
  ["claude", ".claude/settings.json", '{"hooks": {}, "hooks": {}}', /has the key "hooks" twice/],
  ["claude", ".claude/settings.json", '{"hooks": {"Stop": [{"hooks": [], "hooks": []}]}}', /has the key "hooks" twice/],
  ["gemini", ".gemini/settings.json", "[]", /must have an object at its top/],
  ["cursor", ".cursor/hooks.json", Buffer.from("\uFEFF{}", "utf16le"), /is not a file of UTF-8 text/],
  ["codex", ".codex/config.toml", "a = 1\nb = \n", /syntax error at line 2/],
  ["codex", ".codex/config.toml", 'mcp_servers = { other = { command = "x" } }\n', /cannot edit/],
  ["codex", "AGENTS.md", "<!-- cosm:begin -->\nMine.\n", /must have one/],
] as const)("%s changes nothing when %s is wrong (%#)", (host, path, content, message) => {
  const cwd = scratch({ [path]: content });
  const before = filesUnder(cwd);
  expect(() => setUp({ host, cwd })).toThrow(new RegExp(`^${path} .*${message.source}`));
  expect(filesUnder(cwd)).toEqual(before);
});

test("another command is quoted, replaces the old one, is kept, and spares what the user added", () => {
  const cwd = scratch({
    "it's here/cosm": "",
    ".codex/config.toml":
      '[mcp_servers.cosm]\ncommand = "cosm"\nargs = [\n  "mcp",\n]\n[mcp_servers.cosm.env]\nA = "1"\n\n# Theirs.\n[b]\n',
  });
  expect(setUp({ host: "codex", cwd }).changed).not.toContain(".codex/config.toml");
  setUp({ host: "codex", cwd, command: "./it's here/cosm" });
  expect(setUp({ host: "codex", cwd }).changed).toEqual([]);
  expect(JSON.parse(read(cwd, ".codex/hooks.json")).hooks.Stop).toMatchObject([
    { hooks: [{ command: `'${cwd}/it'\\''s here/cosm' hook codex || exit 1` }] },
  ]);
  expect(parseToml(read(cwd, ".codex/config.toml"))).toMatchObject({ mcp_servers: { cosm: { env: { A: "1" } } } });
  setUp({ host: "codex", cwd, remove: true });
  expect(read(cwd, ".codex/config.toml").trim()).toBe("# Theirs.\n[b]");
  expect(() => setUp({ host: "codex", cwd, command: "true" })).toThrow("is not a command that runs cosm");
});

test("keeps links, modes, a hook in cosm's group and a skill that the user took over", () => {
  const skill = ".claude/skills/cosm-change/SKILL.md";
  const hooks = [{ command: "cosm hook claude" }, { command: "mine" }];
  const cwd = scratch({
    "AGENTS.md": "A\n",
    [skill]: "Mine",
    ".claude/settings.json": JSON.stringify({ hooks: { Stop: [{ hooks }] } }),
  });
  symlinkSync("AGENTS.md", join(cwd, "CLAUDE.md"));
  chmodSync(join(cwd, ".claude/settings.json"), 0o600);
  setUp({ host: "claude", cwd });
  expect(read(cwd, "AGENTS.md").match(/cosm:begin/g)).toHaveLength(1);
  expect(statSync(join(cwd, ".claude/settings.json")).mode & 0o777).toBe(0o600);
  setUp({ host: "claude", cwd, remove: true });
  expect(filesUnder(cwd)).toEqual({
    "AGENTS.md": "A\n",
    "CLAUDE.md": "link to AGENTS.md",
    [skill]: "Mine",
    ".claude/settings.json": '{"hooks":{"Stop":[{"hooks":[{"command":"mine"}]}]}}',
  });
});

test("does not write through a link that leaves the project, or repeat what a file imports", () => {
  const [cwd, outside] = [scratch(), scratch()];
  symlinkSync(outside, join(cwd, ".gemini"));
  expect(() => setUp({ host: "gemini", cwd })).toThrow("leads outside the workspace");
  expect(readdirSync(outside)).toEqual([]);
  rmSync(join(cwd, ".gemini"));
  writeFiles(cwd, { "GEMINI.md": "@./AGENTS.md\n" });
  expect(setUp({ host: "gemini", cwd }).changed).not.toContain("GEMINI.md");
});

test("a key can be added to JSON with any spacing and comments, and taken out again", () => {
  const gap = fc.constantFrom("", " ", "\n", "\r\n\t", " /* , } */ ", " // , }\n  ");
  const texts = fc
    .tuple(fc.array(gap, { minLength: 6, maxLength: 6 }), fc.constantFrom("", ","))
    .map(([gaps, comma]) => `{${gaps[0]}"a"${gaps[1]}:1${gaps[2]},${gaps[3]}"b":[2]${gaps[4]}${comma}${gaps[5]}}`);
  const holds = (text: string) => {
    const json = new JsonText("a.json", text);
    json.append(["c", "d"], { e: 1 });
    expect(new JsonText("a.json", json.text).get([])).toEqual({ a: 1, b: [2], c: { d: [{ e: 1 }] } });
    json.remove(["c", "d", 0]);
    expect(json.text).toBe(text);
    json.remove(["a"]);
    expect(new JsonText("a.json", json.text).get([])).toEqual({ b: [2] });
  };
  fc.assert(fc.property(texts, holds), { seed: 6, numRuns: 300 });
});

test.each([
  ["claude", ".mcp.json", '{"mcpServers":{"cosm":{"type":"http","url":"http://host/mcp"}}}'],
  ["cursor", ".cursor/mcp.json", '{"mcpServers":{"cosm":{"command":"./wrapper","args":["mcp"]}}}'],
  ["codex", ".codex/config.toml", '[mcp_servers.cosm]\nurl = "http://host/mcp"\n'],
] as const)("%s: leaves the user's own server of that name, and says so", (host, path, content) => {
  const cwd = scratch({ [path]: content });
  expect(setUp({ host, cwd }).warnings.map(({ code }) => code)).toContain("name_taken");
  expect(read(cwd, path)).toBe(content);
  setUp({ host, cwd, remove: true });
  expect(filesUnder(cwd)).toEqual({ [path]: content });
});

test("another command keeps the flags and comments that the user gave the server", () => {
  const table = (start: string) => `[mcp_servers.cosm]\r\n# Ours.\r\n${start}"-C", "cosm", "mcp" ] # Below.\r\n[b]\r\n`;
  const cwd = scratch({
    ".codex/config.toml": table("command = 'cosm' # Here.\r\nargs = ["),
    ".mcp.json": '{"mcpServers":{"cosm":{"command":"cosm","args":["-C","app","mcp"]}}}',
  });
  expect(setUp({ host: "claude", cwd }).changed).not.toContain(".mcp.json");
  for (const host of ["claude", "codex"] as const) setUp({ host, cwd, command: "npx cosm" });
  expect(JSON.parse(read(cwd, ".mcp.json")).mcpServers.cosm.args).toEqual(["cosm", "-C", "app", "mcp"]);
  expect(read(cwd, ".codex/config.toml")).toBe(table('command = "npx" # Here.\r\nargs = [ "cosm", '));
});

test.each(["make lint && cosm hook claude", "A=1 cosm hook claude || exit 1", "cosm hook claude | tee log"])(
  "a hook that the user has added to is neither replaced, doubled nor removed: %s",
  (command) => {
    const hooks = { Stop: [{ hooks: [{ command }] }] };
    const cwd = scratch({ ".claude/settings.json": JSON.stringify({ hooks }) });
    const before = filesUnder(cwd);
    setUp({ host: "claude", cwd });
    expect(JSON.parse(read(cwd, ".claude/settings.json")).hooks.Stop).toEqual(hooks.Stop);
    setUp({ host: "claude", cwd, remove: true });
    expect(filesUnder(cwd)).toEqual(before);
  },
);

test("changes nothing when a file is read-only", () => {
  const cwd = scratch({ "AGENTS.md": "A\n" });
  chmodSync(join(cwd, "AGENTS.md"), 0o444);
  expect(() => setUp({ host: "claude", cwd })).toThrow("AGENTS.md is read-only");
  expect(filesUnder(cwd)).toEqual({ "AGENTS.md": "A\n" });
});
