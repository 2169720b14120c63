import { expect, test } from "vitest";
import { scratch } from "../../testing/repository.ts";
import { type Choices, fillFormula } from "./fill.ts";
import { findFormula, listFormulas } from "./find.ts";
import { readFormula } from "./read.ts";

const specOf = (text: string, choices: Choices = {}) => fillFormula(readFormula("f.toml", Buffer.from(text)), choices);

const SAVED_AS: Record<string, (text: string) => string> = {
  plain: (text) => text,
  "CRLF with a BOM": (text) => `\uFEFF${text.replaceAll("\n", "\r\n")}`,
  "lone CRs": (text) => text.replaceAll("\n", "\r"),
  "tabs, and no last line end": (text) =>
    text
      .replace(/^(?=\w+ = )/gm, "\t")
      .replaceAll(" = ", "\t=\t")
      .trimEnd(),
};

const SOUND = `name = "sound"
title = "Greet {{who}}"

[variables]
greeting = "Hello 🌲"
constructor = 3

[variables.who]
description = "A name"

[[steps]]
id = "ask"
prompt = """
[[steps]]
Say {{ greeting }} to {{who}}.
"""

[[steps]]
id = "say"
command = [
  "echo",
  "--to={{who}}", '\\{{kept}}', "{{.Kept}}",
]
env = { TIMES = "{{constructor}}" }
`;

test.for(Object.keys(SAVED_AS))("fills in each variable once, and never splits one: %s", (form) => {
  const who = "a b; {{greeting}} $&";
  expect(specOf(SAVED_AS[form](SOUND), { variables: { who }, adapter: "aider" })).toMatchObject({
    title: `Greet ${who}`,
    steps: [
      { id: "ask", kind: "agent", adapter: "aider", needs: [], prompt: `[[steps]]\nSay Hello 🌲 to ${who}.` },
      { id: "say", needs: ["ask"], command: ["echo", `--to=${who}`, "{{kept}}", "{{.Kept}}"], env: { TIMES: "3" } },
    ],
  });
});

test.for([
  ['id = "ask"', 'id = "ask"\nneeds = ["say"]', "line 13: a cycle: ask needs say needs ask"],
  ['id = "say"', 'id = "say"\nneeds = ["say"]', "line 20: a cycle: say needs say"],
  [
    'id = "say"',
    'id = "say"\nneeds = [\n  "ask",\n  "aks",\n]',
    "line 22: step say needs aks, which is an unknown step",
  ],
  ['id = "say"', 'id = "ask"', "line 19: step ask is there twice"],
  ["command =", "comand =", "line 20: unknown key comand"],
  ["description =", "about =", "line 9: unknown key about"],
  ["{{ greeting }}", "{{toString}}", "line 15: missing variable toString"],
  ['"echo",', '"sh", "-ec",', "line 22: {{who}} is inside a script"],
  ['id = "say"', 'id = "say"\ngates = ["make test"]', "line 20: gates must be a list of words"],
  ['id = "say"', "", "line 18: id is missing"],
  ['id = "say"', "id = say", "line 19: Invalid TOML"],
  ['id = "ask"', 'id = "ask"\nadapter = "clod"', "line 13: unknown adapter clod"],
  ["constructor = 3", "constructor = {}", "line 6: missing variable constructor"],
])("refuses with its line: %j", ([from, to, message]) => {
  for (const save of Object.values(SAVED_AS))
    expect(() => specOf(save(SOUND.replace(from, to)), { variables: { who: "you" } })).toThrow(`f.toml, ${message}`);
});

test("a required variable cannot be blank", () => {
  expect(() => specOf(SOUND, { variables: { who: " " } })).toThrow("missing variable who");
});

test.for<[string[], boolean]>([
  [["sh", "-c", "echo {{x}}"], true],
  [["nice", "/bin/bash", "-o", "pipefail", "-lc", "--", "{{x}}"], true],
  [["bash", "-c", "-o", "errexit", "{{x}}"], true],
  [["{{shell}}", "-c", "echo {{x}}"], true],
  [["node", "--eval={{x}}"], true],
  [["python3", "-c", "print('{{x}}')"], true],
  [["ssh", "host", "echo", "{{x}}"], true],
  [["cmd.exe", "/C", "echo", "{{x}}"], true],
  [["sh", "-c", 'echo "$1"', "step", "{{x}}"], false],
  [["sh", "build.sh", "{{x}}"], false],
  [["sh", "build.sh", "-c", "{{x}}"], false],
  [["npm", "run", "watch", "{{x}}"], false],
  [["grep", "-e", "{{x}}"], false],
])("a variable is never code: %j", ([command, isRefused]) => {
  const text = `name = "f"\nvariables = { x = "1", shell = "sh" }\nsteps = [{ id = "a", command = ${JSON.stringify(command)} }]`;
  if (isRefused) expect(() => specOf(text)).toThrow("line 3: {{x}} is inside a script");
  else expect(specOf(text).steps[0].command?.at(-1)).toBe("1");
});

test("refuses a variable that it does not have, and an answer's file outside the workspace", () => {
  expect(() => specOf(SOUND, { variables: { whom: "you" } })).toThrow("has no variable whom");
  const variables = { topic: "Prices", path: "../page.md" };
  expect(() => fillFormula(findFormula("document", ".", undefined), { variables })).toThrow("does not stay below");
});

test("lists cosm's formulas and the project's, which hide them", () => {
  const root = scratch({ "formulas/review.toml": SOUND, "formulas/broken.toml": "name = 3" });
  expect(listFormulas(root).map(({ name, source, problem }) => [name, source, problem !== undefined])).toEqual([
    ["bugfix", "cosm", false],
    ["document", "cosm", false],
    ["feature", "cosm", false],
    ["review", "project", false],
    ["broken", "project", true],
  ]);
  expect(findFormula("review", ".", root).name).toBe("sound");
});
