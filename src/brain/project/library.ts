// A project needs no install: its imports of `cosm` and `zod` lead to the copy of cosm that is running.
import { existsSync, lstatSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { CosmError } from "../../model/errors.ts";

const { resolve } = createRequire(import.meta.url);

export const builtFile = (name: string): string => join(dirname(resolve("#package")), "dist", name);

const zodFolder = (): string => dirname(resolve("zod/package.json"));

export function libraryAliases(): Record<string, string> {
  return { "cosm/signals": builtFile("signals.js"), cosm: builtFile("index.js"), zod: zodFolder() };
}

/** The command line is bundled apart from the library that a project is given, so each has its own CosmError. */
export function adopted(error: unknown): unknown {
  if (!(error instanceof Error) || error.name !== "CosmError") return error;
  const { code, message, hint, details } = error as CosmError;
  return new CosmError(code, message, hint, details);
}

/** It holds paths of this machine, so it is kept out of source control. A project's tsconfig.json extends it. */
export const TYPES_FILE = ".brain/tsconfig.json";

function typeSettings(): object {
  const paths = {
    cosm: [builtFile("index.d.ts")],
    "cosm/signals": [builtFile("signals.d.ts")],
    zod: [join(zodFolder(), "index.d.ts")],
  };
  const typeRoot = join(dirname(zodFolder()), "@types");
  return existsSync(join(typeRoot, "node")) ? { paths, typeRoots: [typeRoot], types: ["node"] } : { paths };
}

const textAt = (file: string): string => (existsSync(file) ? readFileSync(file, "utf8") : "");

/** Tells editors where the types are now, if the project asks for that. It writes through no link. */
export function linkTypes(root: string): void {
  const file = join(root, TYPES_FILE);
  const folder = dirname(file);
  const text = `${JSON.stringify({ compilerOptions: typeSettings() }, null, 2)}\n`;
  try {
    if (!textAt(join(root, "tsconfig.json")).includes(TYPES_FILE) || textAt(file) === text) return;
    if (mkdirSync(folder, { recursive: true })) writeFileSync(join(folder, ".gitignore"), "*\n");
    if (lstatSync(folder).isSymbolicLink()) return;
    rmSync(file, { force: true });
    writeFileSync(file, text, { flag: "wx" });
  } catch {
    // Only editors need it, and a project may be in a folder that cannot be written.
  }
}
