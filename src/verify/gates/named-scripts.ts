// The files that a command line runs or is configured by, as opposed to those that it checks.
import { folderOf } from "../../model/files.ts";
import type { CommandLine } from "./gate.ts";
import { joined, type Project } from "./project.ts";

const INTERPRETER = /^(node|tsx|ts-node|bun|deno|(ba|z|da)?sh|python3?|ruby|perl|php|source|\.)$/;
/** What comes after one of these is still the program. */
const PREFIX = /^(\w+=.*|npx|env|cross-env|exec|time|uv|run|pnpm|yarn|c8|nyc|if|then|else|do|!)$/;
const TAKES_SETTINGS = /^(-[cfpr]|--(config|project|require|import|loader|file|rcfile|setup\w*|test-reporter))$/;
const ONLY_READS = /^--(test|check)$/;
const TEST_NAME = /[._-](test|spec)\.\w+$|(^|\/)test_[^/]*\.py$/;
const ENDINGS = ["", ".js", ".mjs", ".cjs", ".ts"];
const RECIPES = new Map([
  ["make", ["GNUmakefile", "makefile", "Makefile"]],
  ["just", ["justfile", "Justfile"]],
  ["task", ["Taskfile.yml", "Taskfile.yaml"]],
  ["rake", ["Rakefile"]],
]);
const SHELL_TEXT = /\.((ba|z)?sh|mk)$|(^|\/)([^./]+|Taskfile\.ya?ml)$/;
/** A relative path in quotes, on a line of a tool's settings that extends or sets up with it. */
const FURTHER_SETTINGS =
  /(?:extends|setupFiles\w*|globalSetup|preset|require|import|from)\b["']?[\s:(]*(\[[^\]]*\]|["'][^"']+["'])/g;

function namesInStep(words: readonly string[]): string[] {
  const [program = "", ...rest] = words.slice(
    Math.max(
      0,
      words.findIndex((word) => !PREFIX.test(word)),
    ),
  );
  if (program === "node" && rest[0] === "-c") return [];
  const parts = rest.flatMap((word) => (word.startsWith("-") ? word.split("=") : [word]));
  const settings = parts.filter((_, at) => TAKES_SETTINGS.test(parts[at - 1] ?? ""));
  const operands = parts.filter((word) => !word.startsWith("-") && !settings.includes(word) && word !== "run");
  if (program === "include") return operands;
  const recipes = (RECIPES.get(program) ?? []).flatMap((name) => [
    name,
    ...operands.map((folder) => `${folder}/${name}`),
  ]);
  const runsScript = INTERPRETER.test(program) && !parts.some((word) => ONLY_READS.test(word));
  return [
    ...(program.includes("/") ? [program] : []),
    ...recipes,
    ...settings,
    ...(runsScript ? operands.slice(0, 1) : []),
  ];
}

function filesNamedBy(project: Project, { folder, text }: CommandLine, ownFolder = folder): string[] {
  const folders = new Set([folder, ownFolder]);
  // A script finds its neighbours through a variable or its own path, which is taken to be one of the folders.
  const plain = text.replace(/\$\(MAKE\)/g, "make").replace(/(\$\([^)]*\)|\$\{[^}]*\}|\$\w+)["']?\//g, "./");
  return plain.split(/[;&|\n()`]+/).flatMap((step) => {
    const words = step
      .replace(/["']|^\s*[@-]+/g, "")
      .trim()
      .split(/\s+/);
    if (words[0] === "cd" && words[1]) folders.add(joined(folder, words[1]));
    return namesInStep(words)
      .flatMap((name) => [...folders].flatMap((base) => ENDINGS.map((ending) => joined(base, name + ending))))
      .filter((path) => project.has(path) && !TEST_NAME.test(path));
  });
}

/** The scripts that these commands name and those that the scripts name, with the command lines met on the way. */
export async function namedScripts(
  project: Project,
  commands: readonly CommandLine[],
): Promise<Map<string, CommandLine | undefined>> {
  const found = new Map<string, CommandLine | undefined>();
  const visit = async (command: CommandLine, ownFolder?: string): Promise<void> => {
    for (const path of filesNamedBy(project, command, ownFolder)) {
      if (found.has(path)) continue;
      const inner = SHELL_TEXT.test(path) ? { folder: command.folder, text: await project.text(path) } : undefined;
      found.set(path, inner);
      if (inner) await visit(inner, folderOf(path));
    }
  };
  for (const command of commands) await visit(command);
  return found;
}

/** Whether an import is of more settings. A script that imports the code under test does not make that a definition. */
const importsSettings = (importer: string, imported: string): boolean =>
  /config|scripts\//.test(importer) &&
  /config|setup|preset|shared|(^|\/)scripts\//i.test(imported) &&
  !/(^|\/)(src|lib)\//.test(imported);

/** These files, and those that they extend, import or set up with. */
export async function withFurtherSettings(project: Project, paths: readonly string[]): Promise<Set<string>> {
  const found = new Set(paths);
  for (const path of found) {
    if (!/\.(jsonc?|[cm]?[jt]s)$/.test(path)) continue;
    for (const [clause, value = ""] of (await project.text(path)).matchAll(FURTHER_SETTINGS)) {
      const isImport = /^(require|import|from)/.test(clause);
      const named = [...value.matchAll(/["'](?:<rootDir>\/)?([^"']+)["']/g)]
        .map(([, name = ""]) => joined(folderOf(path), name))
        .filter((base) => !isImport || importsSettings(path, base))
        .flatMap((base) => [...ENDINGS, ".json"].map((ending) => base + ending));
      for (const other of named) if (project.has(other)) found.add(other);
    }
  }
  return found;
}
