import { cpSync, existsSync, mkdtempSync, readdirSync, statSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { basename, dirname, join } from "node:path";
import { CosmError } from "../../model/errors.ts";

/** What running the example leaves behind in it. */
const LEFT_BEHIND = [".env", "__pycache__", ".pytest_cache", "node_modules", "build"];

/** Copies the example app to `folder`, or to a scratch folder, and gives the path of the copy. */
export function copyExample(folder = join(mkdtempSync(join(tmpdir(), "cosm-demo-")), "camping")): string {
  if (existsSync(folder) && !(statSync(folder).isDirectory() && readdirSync(folder).length === 0)) {
    const hint = "Name a new folder, or none for a scratch one.";
    throw new CosmError("exists", `${folder} is not an empty folder`, hint);
  }
  const example = join(dirname(createRequire(import.meta.url).resolve("#package")), "examples", "camping");
  cpSync(example, folder, { recursive: true, filter: (path) => ![".cosm", ...LEFT_BEHIND].includes(basename(path)) });
  // npm leaves the example's own out of the package.
  writeFileSync(join(folder, ".gitignore"), `${LEFT_BEHIND.join("\n")}\n`);
  return folder;
}
