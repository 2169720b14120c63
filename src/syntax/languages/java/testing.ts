import { leafOf } from "../../../model/code.ts";
import { fileNameOf } from "../../facts/paths.ts";
import type { TestRules } from "../../test-rules.ts";

export const CALLED_BY_NAME =
  /^(main|toString|equals|hashCode|clone|finalize|readObject|readObjectNoData|writeObject|readResolve|writeReplace)$/;

export const testing: TestRules = {
  isTestFile: (path) => /(^|\/)src\/\w*[tT]est\/|(^|\/)tests?\/|(Tests?|IT|TestCase)\.java$/.test(path),
  // Annotated methods are of the kind `Test`. These are JUnit 3's, which go by their names.
  isTestCase: ({ path, kind, name }) =>
    kind === "Method" && /^test[A-Z_\d]/.test(leafOf(name)) && /^Test|Tests?\.java$/.test(fileNameOf(path)),
  // Maven and Gradle differ, and a path does not tell which one builds it.
  commandFor: () => undefined,
  fixtureOf: ({ name }, source) =>
    /^(setUp|tearDown)$/.test(leafOf(name)) || /@(Before|After)(Each|All|Class|Method)?\b/.test(source)
      ? { scope: "parent" }
      : undefined,
  isCalledImplicitly: (name) => CALLED_BY_NAME.test(name) || /^(compareTo|iterator|close|run|call)$/.test(name),
};
