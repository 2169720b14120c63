import { expect, test } from "vitest";
import { resultOf } from "./outcome.ts";

test.each([
  ["go", 0, "ok  \ta\t0.1s\n?   \tb\t[no test files]\n", "passed"],
  ["go", 0, "?   \tb\t[no test files]\n", "skipped"],
  ["go", 0, "ok  \ta\t0.1s [no tests to run]\n", "skipped"],
  ["go", 1, "FAIL\ta [build failed]\n?   \tb\t[no test files]\n", "failed"],
  ["pytest", 5, "=== no tests ran in 0.01s ===\n", "skipped"],
  ["npm", 5, "", "failed"],
  ["python3", 1, "/usr/bin/python3: No module named pytest\n", "unavailable"],
  ["python3", 2, "E   ModuleNotFoundError: No module named 'sum'\n", "failed"],
  ["npm", 0, "No test files found, exiting with code 0\n", "skipped"],
  ["npm", 0, "# tests 0\n# pass 0\n# fail 0\n", "skipped"],
  ["npm", 0, "# pass 0\n# pass 2\n", "passed"],
  ["npm", 127, "sh: 1: vitest: not found\n", "unavailable"],
  ["cargo", 0, "test result: ok. 0 passed; 0 failed\n", "skipped"],
  ["cargo", 0, "test result: ok. 10 passed; 0 failed\ntest result: ok. 0 passed; 0 failed\n", "passed"],
  ["mvn", 0, "[INFO] Tests are skipped.\n", "skipped"],
  ["./gradlew", 0, "> Task :test NO-SOURCE\n", "skipped"],
  ["./gradlew", 0, "> Task :test NO-SOURCE\n> Task :app:test\n", "passed"],
])("%s ending with %i after %j has %s", (program, status, output, outcome) => {
  const gate = { name: "test", argv: [program], folder: "", covers: () => true };
  expect(resultOf(gate, { status, output, timedOut: false, seconds: 0 })).toMatchObject({
    outcome,
    passed: outcome === "passed",
  });
});
