// Released projects, each copied into a scratch folder of its own.
import { cpSync, existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { cache, scratchFolder } from "./folders.mjs";
import { installed, run } from "./programs.mjs";

/** Installs a Python package into a folder of the cache, unless it is there, and gives that folder. */
export function installedByPip(requirement, ...flags) {
  const target = join(cache, `pip-${requirement}`);
  if (!existsSync(target))
    run({ argv: ["python3", "-m", "pip", "install", "--target", target, ...flags, requirement] });
  return target;
}

const fromNpm = (name, version) => ({
  language: "typescript",
  copy: (folder) =>
    cpSync(join(installed(name, { name, version }), "src"), folder, {
      recursive: true,
      filter: (path) => !/\/(tests|benchmarks)$/.test(path),
    }),
});

const fromPyPI = (name, version) => ({
  language: "python",
  copy: (folder) =>
    cpSync(join(installedByPip(`${name}==${version}`, "--no-deps", "--no-compile"), name), join(folder, name), {
      recursive: true,
    }),
});

function copyWritable(from, folder) {
  run({ argv: ["cp", "-RL", `${from}/.`, folder] });
  run({ argv: ["chmod", "-R", "u+w", folder] });
}

const fromGoProxy = (module) => ({
  language: "go",
  copy: (folder) => copyWritable(JSON.parse(run({ argv: ["go", "mod", "download", "-json", module] })).Dir, folder),
});

const fromGoRoot = (path) => ({
  language: "go",
  copy: (folder) => {
    copyWritable(join(run({ argv: ["go", "env", "GOROOT"] }).trim(), "src", path), folder);
    writeFileSync(join(folder, "go.mod"), `module ${path}\n`);
  },
});

export const PROJECTS = {
  gin: fromGoProxy("github.com/gin-gonic/gin@v1.8.1"),
  "net/http": fromGoRoot("net/http"),
  "go/types": fromGoRoot("go/types"),
  flask: fromPyPI("flask", "2.2.2"),
  click: fromPyPI("click", "8.1.3"),
  jinja2: fromPyPI("jinja2", "3.1.6"),
  rxjs: fromNpm("rxjs", "7.8.2"),
  zod: fromNpm("zod", "4.6.7"),
  effect: fromNpm("effect", "4.2.1"),
};

export function copyProject(name) {
  const folder = scratchFolder();
  PROJECTS[name].copy(folder);
  // The scratch folder may be inside this checkout; a repository of its own keeps the universe out of that one.
  run({ argv: ["git", "init", "--quiet"], cwd: folder });
  return folder;
}
