import { groupBy } from "../../../model/collections.ts";
import { folderOf } from "../../facts/paths.ts";
import type { TestRules } from "../../test-rules.ts";

/** The methods of the standard library's most used interfaces. */
const CALLED_BY_LIBRARIES =
  /^(String|GoString|Format|Error|Unwrap|Is|As|ServeHTTP|RoundTrip|Read|Write|Close|Len|Less|Swap|Scan|Value|(Unm|M)arshal[A-Z]\w*)$/;

/** Past this many, the whole package is run: one argument may hold only so much. */
const MOST_NAMED = 100;

/** From the package's own folder, since the root may be outside its module. */
function commandOf(folder: string, names: readonly string[]): string[] {
  const picks = names.length > 0 && names.length <= MOST_NAMED;
  return ["go", "test", "-C", folder, ...(picks ? ["-run", `^(${names.join("|")})$`] : [])];
}

export const testing: TestRules = {
  isTestFile: (path) => path.endsWith("_test.go"),
  isTestCase: ({ kind, name }) =>
    kind === "Function" && name !== "TestMain" && /^(Test|Fuzz|Example)(?!\p{Ll})/u.test(name),
  commandFor: (path, cases) =>
    commandOf(
      folderOf(path) || ".",
      cases.map(({ name }) => name),
    ),
  joinCommands: (commands) =>
    [...groupBy(commands, (words) => words[3] ?? ".")].map(([folder, own]) => {
      const picked = own.map((words) => words[5]?.slice(2, -2).split("|") ?? []);
      return commandOf(folder, picked.some((names) => names.length === 0) ? [] : picked.flat());
    }),
  fixtureOf: ({ name }) => (/^(TestMain|init(~\d+)?)$/.test(name) ? { scope: "folder" } : undefined),
  isCalledImplicitly: (name) => CALLED_BY_LIBRARIES.test(name),
};
