import { groupBy } from "../../../model/collections.ts";
import { folderOf } from "../../facts/paths.ts";
import type { TestRules } from "../../test-rules.ts";

/** The methods of the standard library's most used interfaces. */
const CALLED_BY_LIBRARIES =
  /^(String|GoString|Format|Error|Unwrap|Is|As|ServeHTTP|RoundTrip|Read|Write|Close|Len|Less|Swap|Scan|Value|(Unm|M)arshal[A-Z]\w*)$/;

/** From the package's own folder, since the root may be outside its module. */
function commandOf(folder: string, names: readonly string[]): string[] {
  return ["go", "test", "-C", folder, ...(names.length > 0 ? ["-run", `^(${names.join("|")})$`] : [])];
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
    [...groupBy(commands, (words) => words[3] ?? ".")].map(([folder, own]) =>
      commandOf(
        folder,
        own.flatMap((words) => words[5]?.slice(2, -2) ?? []),
      ),
    ),
  fixtureOf: ({ name }) => (/^(TestMain|init(~\d+)?)$/.test(name) ? { scope: "folder" } : undefined),
  isCalledImplicitly: (name) => CALLED_BY_LIBRARIES.test(name),
};
