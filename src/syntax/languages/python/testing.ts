import { leafOf } from "../../../model/code.ts";
import type { TestRules } from "../../test-rules.ts";

export const testing: TestRules = {
  isTestFile: (path) => /(^|\/)(test_[^/]*|[^/]*_test|tests|conftest)\.py$|(^|\/)tests?\//.test(path),
  isTestCase: ({ kind, name }) => (kind === "Function" || kind === "Method") && leafOf(name).startsWith("test"),
  commandFor: (path, cases) => [
    "pytest",
    ...(cases.length > 0
      ? cases.map(({ name }) => [path, ...name.replace(/~\d+/g, "").split(".")].join("::"))
      : [path]),
  ],
};
