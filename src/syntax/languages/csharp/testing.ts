import { folderOf } from "../../facts/paths.ts";
import type { TestRules } from "../../test-rules.ts";

export const CALLED_BY_NAME =
  /^(Main|ToString|Equals|GetHashCode|Finalize|Dispose|DisposeAsync|GetEnumerator|GetAsyncEnumerator|GetAwaiter|Deconstruct|MoveNext|Current)$/;

const SET_UP = /\[\s*((OneTime)?(SetUp|TearDown)|(Test|Class)(Initialize|Cleanup))\b/;

export const testing: TestRules = {
  isTestFile: (path) => /(^|\/)([^/]*\.\w*Tests?|[tT]ests?)\/|Tests?\.cs$/.test(path),
  // Every runner goes by attributes, and a method that has one is of the kind `Test`.
  isTestCase: () => false,
  // The project's file is taken to be in the folder that is named as a test project's is.
  commandFor: (path, cases) => {
    const project = /^.*\.\w*Tests?(?=\/|$)/.exec(folderOf(path))?.[0];
    const names = cases.map(
      ({ name }) => `FullyQualifiedName~${name.replace(/~\d+/g, "").replace(/\.(?=.*\.)/g, "+")}`,
    );
    return [
      "dotnet",
      "test",
      ...(project ? [project] : []),
      ...(names.length > 0 ? ["--filter", names.join("|")] : []),
    ];
  },
  // xUnit sets up in a class's constructor, and tears down in `Dispose`.
  fixtureOf: ({ name }, source) =>
    SET_UP.test(source) || /(^|\.)(\w+)\.(\2|Dispose|DisposeAsync|InitializeAsync)$/.test(name)
      ? { scope: "parent" }
      : undefined,
  isCalledImplicitly: (name) => CALLED_BY_NAME.test(name) || /^operator\W*$/.test(name),
};
