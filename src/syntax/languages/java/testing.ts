import { leafOf } from "../../../model/code.ts";
import { fileNameOf, foldersAbove, joinPath } from "../../facts/paths.ts";
import type { TestRules, TestSurroundings } from "../../test-rules.ts";

export const CALLED_BY_NAME =
  /^(main|toString|equals|hashCode|clone|finalize|readObject|readObjectNoData|writeObject|readResolve|writeReplace)$/;

/** The whole class, by the nearest build file. */
async function commandFor(path: string, _cases: unknown, { read }: TestSurroundings): Promise<string[] | undefined> {
  const name = fileNameOf(path).replace(/\.java$/i, "");
  const has = async (file: string): Promise<boolean> => (await read(file)) !== undefined;
  for (const folder of foldersAbove(path)) {
    const pom = joinPath(folder, "pom.xml");
    if (await has(pom)) return [(await has("mvnw")) ? "./mvnw" : "mvn", "-f", pom, "test", `-Dtest=${name}`];
    if ((await has(joinPath(folder, "build.gradle"))) || (await has(joinPath(folder, "build.gradle.kts"))))
      return [(await has("gradlew")) ? "./gradlew" : "gradle", "-p", folder || ".", "test", "--tests", name];
  }
  return undefined;
}

export const testing: TestRules = {
  isTestFile: (path) => /(^|\/)src\/\w*[tT]est\/|(^|\/)tests?\/|(Tests?|IT|TestCase)\.java$/.test(path),
  // Annotated methods are of the kind `Test`. These are JUnit 3's, which go by their names.
  isTestCase: ({ path, kind, name }) =>
    kind === "Method" && /^test[A-Z_\d]/.test(leafOf(name)) && /^Test|Tests?\.java$/.test(fileNameOf(path)),
  commandFor,
  fixtureOf: ({ name }, source) =>
    /^(setUp|tearDown)$/.test(leafOf(name)) || /@(Before|After)(Each|All|Class|Method)?\b/.test(source)
      ? { scope: "parent" }
      : undefined,
  isCalledImplicitly: (name) => CALLED_BY_NAME.test(name) || /^(compareTo|iterator|close|run|call)$/.test(name),
};
