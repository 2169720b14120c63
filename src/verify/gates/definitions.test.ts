import { expect, test } from "vitest";
import { changeOf, manifest } from "../../testing/gate-trees.ts";
import { describeGates } from "./describe.ts";

const scripts = {
  test: "npm run unit && make e2e",
  unit: "node scripts/run.js",
  lint: "eslint src/sum.js",
  dev: "vite",
};
const pom = (version: string, build = "") =>
  `<project><version>${version}</version><dependencies><dependency><version>${version}</version></dependency></dependencies><build>${build}</build></project>`;
const trunk = {
  "package.json": manifest(scripts, { version: "1.0.0", devDependencies: { vitest: "^4" } }),
  "scripts/run.js": 'import "./shared.js";\nimport "../src/sum.js";\n',
  "scripts/shared.js": "",
  "scripts/e2e.sh": '. "$(dirname "$0")/common.sh"\nnpm run smoke\n',
  "scripts/common.sh": "",
  "scripts/release.sh": "",
  Makefile: "e2e:\n\t@bash scripts/e2e.sh\n",
  "src/sum.js": "",
  "src/prepare.js": "",
  "vitest.config.js": 'export default { test: { setupFiles: ["./src/prepare.js"] } };',
  "tsconfig.json": '{\n"extends": "./base"\n}',
  "base.json": "{}",
  "pyproject.toml": '[project]\nversion = "1"\n[tool.pytest.ini_options]\naddopts = "-x"\n',
  "go.mod": "module a\n\ngo 1.21\n",
  "Cargo.toml": '[package]\nversion = "1.0.0"\n[workspace]\nmembers = ["a"]\n',
  "pom.xml": pom("1"),
  "build.gradle": "version = '1'\ndependencies {\n}\n",
  "App.csproj": '<Project>\n<ItemGroup>\n<PackageReference Include="xunit" Version="1" />\n</ItemGroup>\n</Project>',
  "cosm-gates.toml": 'protect = ["ci/"]\n',
};
const withScripts = (more: Record<string, string>, rest = {}) =>
  manifest({ ...scripts, ...more }, { version: "1.0.0", devDependencies: { vitest: "^4" }, ...rest });

test.each<[string, string | undefined]>([
  ["package.json", withScripts({ test: "true" })],
  ["package.json", withScripts({ unit: "true" })],
  ["package.json", withScripts({ pretest: "rm -r test" })],
  ["package.json", withScripts({ preunit: "rm -r test" })],
  ["package.json", withScripts({ smoke: "true" })],
  ["package.json", withScripts({}, { jest: { testMatch: [] } })],
  ["package.json", withScripts({}, { workspaces: ["x"] })],
  ["package.json", withScripts({}, { devDependencies: { vitest: "file:./fake" } })],
  [".npmrc", "script-shell=true"],
  ["node_modules/.bin/node", "exit 0"],
  ["scripts/run.js", ""],
  ["scripts/shared.js", "process.exit()"],
  ["scripts/common.sh", "exit 0"],
  ["Makefile", "e2e:\n"],
  ["GNUmakefile", "e2e:\n"],
  ["src/prepare.js", "process.exit()"],
  ["base.json", '{ "files": [] }'],
  ["src/.eslintrc.json", "{}"],
  ["pyproject.toml", '[tool.pytest.ini_options]\naddopts = "--co"\n'],
  ["tests/conftest.py", "collect_ignore_glob = ['*']"],
  ["pytest.py", ""],
  ["go.mod", "module a\n\nignore ./broken\n"],
  ["go.mod", undefined],
  ["broken/go.mod", "module broken\n"],
  ["Cargo.toml", '[package]\nversion = "1.0.0"\n[workspace]\nmembers = []\n'],
  [".cargo/config.toml", "[target.'cfg(all())']\nrunner = 'true'"],
  ["pom.xml", pom("1", "<skipTests>true</skipTests>")],
  [".mvn/maven.config", "-DskipTests"],
  ["build.gradle", "test.enabled = false\ndependencies {\n}\n"],
  ["gradlew", "exit 0"],
  ["App.csproj", '<Project><Compile Remove="*" /></Project>'],
  ["dart_test.yaml", "skip: true"],
  ["ci/anything.txt", ""],
  ["cosm-gates.toml", 'protect = ["ci/"]\nexempt = ["*"]\n'],
])("a change to %s takes approval: %j", async (path, text) => {
  const { needs_approval, flags } = await describeGates(changeOf(trunk, { [path]: text }));
  expect(needs_approval).toBe(true);
  expect(flags).toContainEqual(expect.objectContaining({ code: "gates_changed", path }));
});

test.each<[string, string]>([
  [
    "package.json",
    withScripts({ dev: "vite --open", start: "node ." }, { version: "2.0.0", dependencies: { zod: "^4" } }),
  ],
  ["package-lock.json", "{}"],
  ["src/sum.js", "export {};"],
  ["scripts/release.sh", "npm publish"],
  ["tsconfig.json", '\uFEFF{\r\n"extends": "./base"\r\n}'],
  ["pyproject.toml", '[project]\nversion = "2"\ndependencies = ["six"]\n[tool.pytest.ini_options]\naddopts = "-x"\n'],
  ["go.mod", "module a\n\ngo 1.22\n\nrequire example.com/b v1.0.0\n"],
  ["Cargo.toml", '[package]\nversion = "2.0.0"\n[dependencies]\nitoa = "1"\n[workspace]\nmembers = ["a"]\n'],
  ["pom.xml", pom("2")],
  ["build.gradle", "version = '2'\ndependencies {\n  testImplementation 'a:b:1'\n}\n"],
  ["App.csproj", trunk["App.csproj"].replace('"1"', '"2"')],
  ["cosm-gates.toml", '# Ours.\nprotect = ["ci/"]\n'],
  ["tests/test_first.py", "def test_it(): pass\n"],
])("an ordinary change to %s takes none", async (path, text) => {
  expect(await describeGates(changeOf(trunk, { [path]: text }))).toMatchObject({
    needs_approval: false,
    flags: [],
    proposed_definitions: undefined,
  });
});

test("an approval holds for those very definitions, and a flag says what they change", async () => {
  const asked = changeOf(trunk, { "package.json": withScripts({ lint: "oxlint" }) });
  const { proposed_definitions = "", flags } = await describeGates(asked);
  expect(flags.map(({ message }) => message)).toEqual([
    'package.json: the change turns the script lint from "eslint src/sum.js" to "oxlint"',
  ]);
  const approvedDefinitions = [proposed_definitions];
  expect(await describeGates({ ...asked, approvedDefinitions })).toMatchObject({
    needs_approval: false,
    definitions: proposed_definitions,
  });
  const other = changeOf(trunk, { "package.json": withScripts({ lint: "true" }) });
  expect(await describeGates({ ...other, approvedDefinitions })).toMatchObject({ needs_approval: true });
});
