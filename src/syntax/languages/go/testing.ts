import { folderOf } from "../../facts/paths.ts";
import type { TestRules } from "../../test-rules.ts";

export const testing: TestRules = {
  isTestFile: (path) => path.endsWith("_test.go"),
  isTestCase: ({ kind, name }) =>
    kind === "Function" && name !== "TestMain" && /^(Test|Fuzz|Example)(?!\p{Ll})/u.test(name),
  // From the package's own folder, since the root may be outside its module.
  commandFor: (path, cases) => [
    ...["go", "test", "-C", folderOf(path) || "."],
    ...(cases.length > 0 ? ["-run", `^(${cases.map(({ name }) => name).join("|")})$`] : []),
  ],
};
