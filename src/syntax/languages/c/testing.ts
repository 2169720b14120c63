import { leafOf } from "../../../model/code.ts";
import type { TestRules } from "../../test-rules.ts";

export const testing: TestRules = {
  isTestFile: (path) =>
    /(?:^|\/)(?:(?:unit)?tests?\/|tests?(?:_[^/]*)?\.\w+$)|(?:[_-](?:unit)?tests?|Tests?)\.\w+$/.test(path),
  // Unity and CMocka run plain functions, and the least of test programs is its `main`.
  isTestCase: ({ kind, name }) => kind === "Function" && /^(?:test(?![a-z])|main$)/.test(leafOf(name)),
  // Which program a file is built into is known only to the build.
  commandFor: () => undefined,
  fixtureOf: ({ name }) =>
    /^(?:setUp|tearDown|(?:SetUp|TearDown)(?:Test(?:Suite|Case))?)$/.test(leafOf(name))
      ? { scope: "parent" }
      : undefined,
  isCalledImplicitly: (name) => /^(?:~|operator\b)/.test(name),
};
