// Runs a small real project of each ecosystem through `cosm verify`: it must pass, and fail once it is broken.
// Usage: node scripts/check-gates.mjs [program...]. Build first. Dependencies are downloaded from the usual registries.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";

const cosm = process.env.COSM ?? fileURLToPath(new URL("../dist/cosm.js", import.meta.url));

const java = {
  "src/main/java/Sum.java": "class Sum { static int of(int a, int b) { return a + b; } }",
  "src/test/java/SumTest.java":
    "public class SumTest { @org.junit.Test public void adds() { org.junit.Assert.assertEquals(3, Sum.of(1, 2)); } }",
};

/** By the program that each needs. `prepare` writes the lockfile. */
const PROJECTS = {
  npm: {
    files: {
      "package.json": '{ "workspaces": ["a", "b"], "scripts": { "test": "npm test --workspaces" } }',
      "a/package.json":
        '{ "name": "a", "dependencies": { "is-number": "7.0.0" }, "scripts": { "test": "node -c index.js" } }',
      "a/index.js": 'require("is-number");\nexports.sum = (a, b) => a + b;\n',
      "b/package.json": '{ "name": "b", "scripts": { "test": "node --test" } }',
      "b/sum.test.js": 'require("node:assert").equal(require("a").sum(1, 2), 3);\n',
    },
  },
  uv: {
    prepare: ["lock"],
    files: {
      "pyproject.toml": '[project]\nname = "maths"\nversion = "1"\n[dependency-groups]\ndev = ["pytest"]\n',
      "src/maths/__init__.py": "def add(a, b):\n    return a + b\n",
      "tests/test_maths.py": "import maths\n\ndef test_add():\n    assert maths.add(1, 2) == 3\n",
    },
  },
  go: {
    prepare: ["mod", "tidy"],
    files: {
      "go.mod": "module example.com/sum\n\ngo 1.21\n\nrequire github.com/google/uuid v1.6.0\n",
      "sum.go": 'package sum\n\nimport _ "github.com/google/uuid"\n\nfunc Of(a, b int) int { return a + b }\n',
      "sum_test.go": 'package sum\n\nimport "testing"\n\nfunc TestOf(t *testing.T) { if Of(1, 2) != 3 { t.Fail() } }\n',
    },
  },
  cargo: {
    files: {
      "Cargo.toml": '[package]\nname = "sum"\nversion = "0.1.0"\nedition = "2021"\n[dependencies]\nitoa = "1"\n',
      "src/lib.rs": "pub fn sum(a: u8, b: u8) -> u8 { a + b }\n#[test]\nfn adds() { assert_eq!(sum(2, 1), 3) }\n",
    },
  },
  mvn: {
    files: {
      ...java,
      "pom.xml": `<project><modelVersion>4.0.0</modelVersion><groupId>a</groupId><artifactId>a</artifactId><version>1</version>
        <properties><maven.compiler.source>8</maven.compiler.source><maven.compiler.target>8</maven.compiler.target></properties>
        <dependencies><dependency><groupId>junit</groupId><artifactId>junit</artifactId><version>4.13.2</version></dependency></dependencies>
        </project>`,
    },
  },
  gradle: {
    files: {
      ...java,
      "build.gradle":
        'plugins { id "java" }\nrepositories { mavenCentral() }\ndependencies { testImplementation "junit:junit:4.13.2" }\n',
    },
  },
};

function check(program, { files, prepare }, cwd) {
  const write = (edit) => {
    for (const [path, text] of Object.entries(files)) {
      mkdirSync(dirname(join(cwd, path)), { recursive: true });
      writeFileSync(join(cwd, path), edit(text));
    }
  };
  const run = (...words) => {
    const { stdout, stderr } = spawnSync(process.execPath, [cosm, ...words], { cwd, encoding: "utf8" });
    return stdout + stderr;
  };
  write((text) => text);
  if (prepare) assert.equal(spawnSync(program, prepare, { cwd, stdio: "inherit" }).status, 0);
  run("init");
  assert.match(run("verify", "--json"), /"state": ?"verified"/);
  write((text) => text.replace("a + b", "a - b"));
  assert.match(run("verify"), /The gate "[^"]*tests?" failed/);
}

const wanted = process.argv.slice(2);
for (const program of wanted.length > 0 ? wanted : Object.keys(PROJECTS)) {
  if (spawnSync(program, ["--version"]).error) {
    console.log(`${program}: not installed`);
    continue;
  }
  const folder = mkdtempSync(join(tmpdir(), "cosm-gates-"));
  try {
    check(program, PROJECTS[program], folder);
    console.log(`${program}: verified, and unverified once broken`);
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}
