import { parse, TomlError } from "smol-toml";
import type { Node } from "web-tree-sitter";
import { stringsAt } from "../../facts/manifest-data.ts";
import { plainTree } from "../../facts/plain-tree.ts";
import { factReaderOf } from "../../facts/reader.ts";
import type { FactReader } from "../../facts/rules.ts";
import type { PythonProject } from "./module-paths.ts";
import { walkFile } from "./walk/statements.ts";

const LEAVES = /^(?:identifier|integer|float|none|true|false|string_(?:start|content|end))$/;

/** Where build tools and checkers are told to look for packages. */
const ROOT_SETTINGS = [
  ["setuptools", "packages", "find", "where"],
  ["setuptools", "package-dir", ""],
  ["poetry", "packages", "from"],
  ["pdm", "build", "package-dir"],
  ["maturin", "python-source"],
  ["uv", "build-backend", "module-root"],
  ["pytest", "ini_options", "pythonpath"],
  ["pyright", "extraPaths"],
];

function readProject(kind: string, text: string): PythonProject {
  if (kind === "setup.cfg") {
    return { roots: [...text.matchAll(/^(?:where|package_dir\s*=)\s*=[ \t]*(\S+)/gm)].map(([, root = ""]) => root) };
  }
  try {
    const { tool } = parse(text);
    const hatched = stringsAt(tool, ["hatch", "build", "targets", "wheel", "packages"]).map((folder) => `${folder}/..`);
    return { roots: [...ROOT_SETTINGS.flatMap((setting) => stringsAt(tool, setting)), ...hatched] };
  } catch (error) {
    if (error instanceof TomlError) return {};
    throw error;
  }
}

export const factReader: FactReader<Node> = factReaderOf(
  (root, facts) => walkFile(facts, plainTree(root, LEAVES)),
  readProject,
);
