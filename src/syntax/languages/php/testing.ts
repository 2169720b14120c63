import { leafOf } from "../../../model/code.ts";
import type { TestRules } from "../../test-rules.ts";

export const CALLED_BY_NAME = /^(__\w+|jsonSerialize|getIterator|offset(Get|Set|Exists|Unset))$/;

const SET_UP = /^(setUp|tearDown)(BeforeClass|AfterClass)?$/;

export const testing: TestRules = {
  isTestFile: (path) => /(^|\/)[tT]ests?\/|Test\.php$/.test(path),
  isTestCase: ({ path, kind, name }) =>
    kind === "Method" && leafOf(name).startsWith("test") && path.endsWith("Test.php"),
  commandFor: (path, cases) => [
    "vendor/bin/phpunit",
    ...(cases.length > 0 ? ["--filter", `/::(${cases.map(({ name }) => leafOf(name)).join("|")})\\b/`] : []),
    path,
  ],
  fixtureOf: ({ name, kind }, source) => {
    if (SET_UP.test(leafOf(name)) || /#\[(Before|After)\b|@(before|after)\b/.test(source)) return { scope: "parent" };
    // A data provider is named in its test's attribute or doc comment.
    const asking = new RegExp(String.raw`dataProvider\W+${leafOf(name)}\b`, "i");
    return kind === "Method" ? { scope: "parent", isWantedBy: (test) => asking.test(test) } : undefined;
  },
  isCalledImplicitly: (name) => CALLED_BY_NAME.test(name) && name !== "__construct",
};
