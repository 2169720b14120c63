// Which of a project's own files a module imports.
import { posix } from "node:path";
import type { Node, Program } from "oxc-parser";
import type { Module } from "./declarations.ts";
import { nodesIn, textOfNode } from "./literals.ts";

/** The text after `from`, or in `import(…)`. */
export const specifierOf = (node: Node): Node | undefined => ("source" in node && node.source) || undefined;

/** Every module that its relative imports could mean, whether it exists or not. */
export function importedPaths(path: string, program: Program): string[] {
  return [...nodesIn(program)].flatMap((node) => {
    const specifier = textOfNode(specifierOf(node));
    if (!specifier?.startsWith(".")) return [];
    const stem = posix.join(posix.dirname(path), specifier).replace(/\.m?[jt]s$/, "");
    return ["ts", "mts", "js", "mjs"].flatMap((end) => [`${stem}.${end}`, posix.join(stem, `index.${end}`)]);
  });
}

const stemOf = (path: string): string => posix.basename(path).replace(/\.m?[jt]s$/, "");

/** Of a subpath import such as `#lib/a.ts`, and in a module that cannot be parsed, only the file's name tells. */
export function mayImport({ imports, program, text }: Module, path: string): boolean {
  const quoted = text.match(program ? /(?<=["'`]#)[^"'`\n]*/g : /(?<=["'`][#.])[^"'`\n]*/g) ?? [];
  return imports.includes(path) || quoted.some((specifier) => stemOf(specifier) === stemOf(path));
}
