import { expect, test } from "vitest";
import { changeOf } from "../../testing/gate-trees.ts";
import { describeGates } from "./describe.ts";

const files: Record<string, string> = {
  "a.test.ts":
    'import { sum } from "./sum";\ndescribe("sum", () => {\n  test("adds", () => {\n    expect(sum(1, 2)).toBe(3);\n  });\n});\n',
  "test_a.py": "import a\n\nclass TestSum:\n    def test_adds(self):\n        assert a.sum(1, 2) == 3\n",
  "a_test.go": 'package a\n\nimport "testing"\n\nfunc TestSum(t *testing.T) {\n\tcheck(t, 3)\n}\n',
  "src/lib.rs":
    "fn sum() -> u8 { 3 }\n#[cfg(test)]\nmod tests {\n    #[test]\n    fn adds() { assert_eq!(sum(), 3); }\n}\n",
  "testdata/sum.golden": "3\n",
};

async function flagsOf(edits: Record<string, string | undefined>) {
  const { flags } = await describeGates(changeOf(files, edits));
  return flags.map(({ code, message }) => `${code} ${message}`).join("\n");
}

const flagsAfter = (path: string, from: string | RegExp, to: string) =>
  flagsOf({ [path]: files[path].replace(from, to) });

test.each<[string, string | RegExp, string, RegExp]>([
  ["a.test.ts", "toBe(3)", "toBe(-1)", /^tests_changed .*edits .*adds$/],
  ["a.test.ts", "    expect", "    return;\n    expect", /^tests_changed .*edits .*adds$/],
  ["a.test.ts", "describe(", "describe.skip(", /adds \.skip/],
  ["a.test.ts", /$/, 'test.only("other", () => {});\n', /adds \.only/],
  ["a.test.ts", "  test(", "  return;\n  test(", /around its tests/],
  ["a.test.ts", "./sum", "./fake", /around its tests/],
  ["test_a.py", "def test_adds", "def adds", /^tests_removed .*TestSum\.test_adds$/],
  ["test_a.py", "import a\n", "import a\npytestmark = skipped\n", /adds pytestmark/],
  ["test_a.py", /$/, "\n    def test_adds(self):\n        pass\n", /edits TestSum\.test_adds/],
  ["a_test.go", /^/, "//go:build never\n\n", /adds \/\/go:build/],
  ["a_test.go", "\tcheck", "\tt.Skip()\n\tcheck", /edits TestSum; adds Skip/],
  ["src/lib.rs", "#[test]", "#[test]\n    #[ignore]", /adds #\[ignore/],
  ["src/lib.rs", /#\[cfg[\s\S]*/, "", /^tests_removed .*adds$/],
  ["testdata/sum.golden", "3", "4", /^tests_changed/],
])("flags %s when %s becomes %j", async (path, from, to, expected) =>
  expect(await flagsAfter(path, from, to)).toMatch(expected),
);

test.each<[string, string | RegExp, string]>([
  ["a.test.ts", /\}\);\n$/, '  test("more", () => {});\n});\n'],
  ["a.test.ts", "{ sum }", "{ product, sum }"],
  ["a.test.ts", /\n/g, "\r\n"],
  ["test_a.py", /$/, "\n    def test_more(self):\n        assert True\n"],
  ["a_test.go", 'import "testing"\n', 'import (\n\t"os"\n\t"testing"\n)\n\nfunc TestMore(t *testing.T) {}\n'],
  ["src/lib.rs", "{ 3 }", "{ (0..9).skip(6).count() as u8 }"],
])("does not flag %s when %s becomes %j", async (path, from, to) => expect(await flagsAfter(path, from, to)).toBe(""));

test("flags a file that is deleted or moved, and a new one only if it can end the run", async () => {
  expect(await flagsOf({ "a_test.go": undefined })).toBe("tests_removed a_test.go: the change deletes this file");
  expect(await flagsOf({ "test_a.py": undefined, "old.py": files["test_a.py"] })).toMatch(
    /^tests_removed .*moves this file to old\.py/,
  );
  expect(await flagsOf({ "b_test.go": files["a_test.go"] })).toBe("");
  expect(await flagsOf({ "b_test.go": "package a\n\nfunc TestMain(m *testing.M) {}\n" })).toMatch(/adds TestMain/);
});
