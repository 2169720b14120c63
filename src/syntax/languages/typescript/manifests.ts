import { parse } from "jsonc-parser";
import { entriesOf, stringsAt, valueAt } from "../../facts/manifest-data.ts";

/** Patterns with at most one `*`, each with the paths to try for it. */
export type PathMap = [pattern: string, targets: string[]][];

export interface PackageManifest {
  name?: string;
  entries?: string[];
  exports?: PathMap;
  imports?: PathMap;
}

export interface CompilerManifest {
  extends?: string[];
  baseUrl?: string;
  paths?: PathMap;
  outDir?: string;
  rootDir?: string;
}

/** Every path under some conditions. Any of them leads to the same source, so none is preferred. */
function targetsOf(conditions: unknown): string[] {
  const pending = [conditions];
  for (const each of pending) for (const [, inner] of entriesOf(each)) pending.push(inner);
  return pending.filter((each) => typeof each === "string");
}

function pathMapOf(data: unknown): PathMap | undefined {
  return data === undefined ? undefined : entriesOf(data).map(([pattern, targets]) => [pattern, targetsOf(targets)]);
}

function parseLeniently(text: string): unknown {
  try {
    return parse(text);
  } catch (error) {
    // The parser recovers from anything but nesting that exhausts the stack.
    if (error instanceof RangeError) return undefined;
    throw error;
  }
}

export function readManifest(kind: string, text: string): PackageManifest | CompilerManifest {
  const data = parseLeniently(text);
  if (kind === "package.json") {
    const exported = valueAt(data, "exports");
    const hasSubpaths = entriesOf(exported).some(([key]) => key.startsWith("."));
    return {
      name: stringsAt(data, ["name"])[0],
      entries: ["source", "module", "main", "types", "typings"].flatMap((key) => stringsAt(data, [key])),
      exports: pathMapOf(hasSubpaths || exported === undefined ? exported : { ".": exported }),
      imports: pathMapOf(valueAt(data, "imports")),
    };
  }
  const options = valueAt(data, "compilerOptions");
  const [baseUrl, outDir, rootDir] = ["baseUrl", "outDir", "rootDir"].map((key) => stringsAt(options, [key])[0]);
  return {
    extends: stringsAt(data, ["extends"]),
    baseUrl,
    paths: pathMapOf(valueAt(options, "paths")),
    outDir,
    rootDir,
  };
}
