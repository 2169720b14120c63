import { expect, test } from "vitest";
import { changeOf, manifest, type TreeFiles } from "../../testing/gate-trees.ts";
import { describeGates } from "./describe.ts";

async function gatesOf(files: TreeFiles) {
  const { gates } = await describeGates(changeOf(files));
  return gates.map(({ folder, command }) => `${folder || "."}: ${command}`);
}

async function uncoveredOf(files: TreeFiles, ...paths: string[]) {
  return (await describeGates(changeOf(files, Object.fromEntries(paths.map((path) => [path, "\n\n"]))))).uncovered;
}

const testProject =
  '<Project><ItemGroup><PackageReference Include="xunit" /><ProjectReference Include="..\\App\\App.csproj" /></ItemGroup></Project>';
const members = {
  "packages/a/package.json": manifest({ test: "vitest", lint: "eslint ." }),
  "packages/b/package.json": manifest({}),
};

test.each<[string, TreeFiles, string[]]>([
  [
    "npm's scripts, in order",
    { "package.json": manifest({ build: "tsc", dev: "vite", test: "vitest", lint: "eslint ." }) },
    [".: npm run lint", ".: npm run test", ".: npm run build"],
  ],
  [
    "scripts that do nothing",
    {
      "package.json": manifest({
        test: 'echo "Error: no test specified" && exit 1',
        lint: "true",
        check: "npm run lint",
      }),
    },
    [],
  ],
  [
    "a script that runs others",
    { "package.json": manifest({ check: "npm run lint && npm test", lint: "biome ci", test: "vitest" }) },
    [".: npm run check"],
  ],
  [
    "a script that forgives another",
    { "package.json": manifest({ check: "npm test || true", test: "vitest" }) },
    [".: npm run check", ".: npm run test"],
  ],
  [
    "a manifest with a BOM and CRLF",
    { "package.json": '\uFEFF{\r\n"scripts": {"test": "vitest", "__proto__": "x"}\r\n}' },
    [".: npm run test"],
  ],
  [
    "npm workspaces",
    {
      ...members,
      "package.json": manifest({ test: "npm test --workspaces --if-present" }, { workspaces: ["packages/*"] }),
    },
    [".: npm run test", "packages/a: npm run lint"],
  ],
  [
    "pnpm workspaces",
    {
      ...members,
      "package.json": manifest({ lint: "pnpm -r lint" }),
      "pnpm-workspace.yaml": "packages:\n  - 'packages/**'\n",
    },
    [".: pnpm run lint", "packages/a: pnpm run test"],
  ],
  [
    "yarn workspaces",
    { ...members, "package.json": manifest({}, { workspaces: { packages: ["./packages/*"] } }), "yarn.lock": "" },
    ["packages/a: yarn run lint", "packages/a: yarn run test"],
  ],
  ["a manifest among test data", { "test/fixtures/x/package.json": manifest({ test: "vitest" }) }, []],
  [
    "pytest, in a monorepo",
    { "tests/test_a.py": "", "api/pyproject.toml": "", "api/uv.lock": "", "api/b_test.py": "", "idle/setup.py": "" },
    [".: python3 -m pytest --ignore=api", "api: uv run --no-sync python -m pytest"],
  ],
  [
    "Go modules",
    { "go.mod": "", "a.go": "", "tool/go.mod": "", "tool/b.go": "", "testdata/go.mod": "" },
    [".: go test -count=1 ./...", "tool: go test -count=1 ./..."],
  ],
  [
    "a Cargo workspace",
    {
      "Cargo.toml": '[workspace]\nmembers = ["crates/*"]\nexclude = ["crates/old"]',
      "crates/a/Cargo.toml": "",
      "fuzz/Cargo.toml": "[package.metadata]\ncargo-fuzz = true",
      "crates/old/Cargo.toml": "",
    },
    [".: cargo test --workspace", "crates/old: cargo test --workspace"],
  ],
  [
    "Maven modules",
    {
      "pom.xml": "<module>a</module><!-- <module>b</module> -->",
      mvnw: "",
      "a/pom.xml": "<module>c</module>",
      "a/c/pom.xml": "",
      "b/pom.xml": "",
    },
    [".: sh ./mvnw --batch-mode --offline test", "b: mvn --batch-mode --offline test"],
  ],
  [
    "Gradle projects",
    { "settings.gradle.kts": "", "app/build.gradle.kts": "", "buildSrc/settings.gradle": "" },
    [".: gradle --no-daemon --console=plain --offline test"],
  ],
  [
    "a .NET solution",
    {
      "All.sln": '"App\\App.csproj" "Tests\\Tests.csproj"',
      "App/App.csproj": "",
      "Tests/Tests.csproj": testProject,
      "More/More.csproj": testProject,
    },
    [".: dotnet test All.sln", "More: dotnet test More.csproj"],
  ],
  [
    "Dart and Flutter",
    {
      "a/pubspec.yaml": "",
      "a/test/a_test.dart": "",
      "b/pubspec.yaml": "flutter:\n  sdk: flutter",
      "b/test/b_test.dart": "",
      "b/android/build.gradle": "",
    },
    ["a: dart pub get --offline && dart test", "b: flutter pub get --offline && flutter test --no-pub"],
  ],
  [
    "a config file, in place of discovery",
    {
      "go.mod": "",
      "a.go": "",
      "cosm-gates.toml":
        '[[gate]]\nname = "a"\nrun = "make test"\n[[gate]]\nname = "b"\nrun = ["x", "y z"]\nfolder = "./web/"',
    },
    [".: make test", "web: x 'y z'"],
  ],
  [
    "a config file, beside discovery",
    { "go.mod": "", "a.go": "", "cosm-gates.toml": 'discover = true\n[[gate]]\nname = "a"\nrun = "go vet"' },
    [".: go vet", ".: go test -count=1 ./..."],
  ],
])("discovers %s", async (_, files, expected) => expect(await gatesOf(files)).toEqual(expected));

test("code is covered only by a gate of its own folder and language", async () => {
  const files = { "web/package.json": manifest({ test: "vitest" }), "go.mod": "", "a.go": "" };
  const paths = ["README.md", "_old/a.go", "api/a.go", "app.swift", "data.json", "tool.js", "web/a.py", "web/a.ts"];
  expect(await uncoveredOf(files, ...paths)).toEqual(["_old/a.go", "app.swift", "tool.js", "web/a.py"]);
});

test("a script that only runs the members' covers only those that have one", async () => {
  const files = { ...members, "package.json": manifest({ test: "turbo run test" }, { workspaces: ["packages/*"] }) };
  expect(await uncoveredOf(files, "a.js", "packages/a/a.js", "packages/b/b.js")).toEqual(["a.js", "packages/b/b.js"]);
});

test("a member's tests cover the members that it uses, and its lint does not", async () => {
  const files = {
    "package.json": manifest({}, { workspaces: ["*"] }),
    "app/package.json": manifest({ test: "vitest" }, { name: "app", dependencies: { near: "^1.0.0", old: "1.0.0" } }),
    "near/package.json": manifest({}, { name: "near", version: "1.0.0", dependencies: { far: "workspace:*" } }),
    "far/package.json": manifest({}, { name: "far" }),
    "old/package.json": manifest({}, { name: "old", version: "2.0.0" }),
    "site/package.json": manifest({ lint: "eslint" }, { name: "site", dependencies: { old: "*" } }),
  };
  expect(await uncoveredOf(files, "far/a.js", "near/a.js", "old/a.js")).toEqual(["old/a.js"]);
});

test("the config file says what a gate covers, and what needs none", async () => {
  const files = { "cosm-gates.toml": 'exempt = ["*.sh"]\n[[gate]]\nname = "a"\nrun = "rake"\ncovers = ["*.rb"]' };
  expect(await uncoveredOf(files, "a.sh", "lib/a.c", "lib/a.rb")).toEqual(["lib/a.c"]);
});

test.each([
  ["discover = true\n[[gate]\n", /^cosm-gates\.toml:2: /],
  [
    '[[gate]]\nname = "a"\nrun = "x"\n\n[[gate]]\nname = "b"\ncommand = "x"\n',
    /^cosm-gates\.toml:7: command: .*run = /,
  ],
  [
    '[[gate]]\r\nname = "a"\r\nrun = "x"\r\nfolder = "a/../.."\r\n',
    /^cosm-gates\.toml:4: folder: expected a folder within/,
  ],
  ['\n\n[[gate]]\nname = "a"\n', /^cosm-gates\.toml:3: run: /],
  ['\nimage = "--privileged"\n', /^cosm-gates\.toml:2: image: /],
])("a faulty config file is reported with its line: %j", async (text, problem) => {
  expect(await describeGates(changeOf({ "cosm-gates.toml": text }))).toMatchObject({
    gates: [],
    problem: expect.stringMatching(problem),
  });
});

test("the repair of the trunk's config file can be approved", async () => {
  const change = changeOf({ "cosm-gates.toml": "[[gate]" }, { "cosm-gates.toml": '[[gate]]\nname = "a"\nrun = "x"' });
  const { proposed_definitions = "" } = await describeGates(change);
  const approved = await describeGates({ ...change, approvedDefinitions: [proposed_definitions] });
  expect(approved).toMatchObject({ gates: [{ name: "a" }], problem: undefined, needs_approval: false });
});
