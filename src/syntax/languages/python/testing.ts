import { leafOf } from "../../../model/code.ts";
import { unique } from "../../../model/collections.ts";
import type { IndexedSymbol } from "../../../model/index-tables.ts";
import type { Fixture, TestRules } from "../../test-rules.ts";

const SET_UP = /^(set_?up|tear_?down)_?(module|class|function|method)?$/i;

function fixtureOf({ path, name }: IndexedSymbol, header: string): Fixture | undefined {
  const scope = /(^|\/)conftest\.py$/.test(path) ? "tree" : "parent";
  if (SET_UP.test(leafOf(name)) || name.startsWith("pytest_")) return { scope };
  if (!/@(\w+\.)*fixture\b/.test(header)) return undefined;
  if (/\bautouse\s*=\s*True\b/.test(header)) return { scope };
  const wanted = /\bname\s*=\s*["'](\w+)["']/.exec(header)?.[1] ?? leafOf(name).replace(/~\d+$/, "");
  // As a parameter, or quoted in `usefixtures`.
  return { scope, isWantedBy: (source) => source.split(/[^\p{ID_Continue}]+/u).includes(wanted) };
}

export const testing: TestRules = {
  isTestFile: (path) => /(^|\/)(test_[^/]*|[^/]*_test|tests|conftest)\.py$|(^|\/)tests?\//.test(path),
  // Runners collect no other files, whatever their functions are called.
  isTestCase: ({ path, kind, name }) =>
    (kind === "Function" || kind === "Method") &&
    leafOf(name).startsWith("test") &&
    /(^|\/)(test[^/]*|[^/]*_test)\.py$/.test(path),
  commandFor: (path, cases, { isWholeFile }) => [
    "pytest",
    ...(isWholeFile ? [path] : cases.map(({ name }) => [path, ...name.replace(/~\d+/g, "").split(".")].join("::"))),
  ],
  joinCommands: (commands) => [unique(commands.flat())],
  fixtureOf,
  // A constructor's callers have edges to it.
  isCalledImplicitly: (name) => /^__\w+__$/.test(name) && name !== "__init__",
};
