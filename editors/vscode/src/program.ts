// Finding the `cosm` program.
import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, isAbsolute, join } from "node:path";
import type { Executable } from "vscode-languageclient/node";
import { programsOnPath } from "../../../src/model/search-path.ts";

/** How to start the server, or undefined if `setting` names nothing. A relative path never means the open folder. */
export function serverOf(setting: string): Executable | undefined {
  const given = setting.trim().replace(/^~(?=[\\/])/, homedir) || "cosm";
  const names = process.platform === "win32" ? [`${given}.cmd`, given] : [given];
  const [found] = isAbsolute(given) ? names.filter(existsSync) : names.flatMap(programsOnPath);
  if (found === undefined) return undefined;
  // On Windows npm installs a batch file, which only a shell can run, beside the script that it would start.
  const script = /\.cmd$/i.test(found) ? join(dirname(found), "node_modules", "cosm", "dist", "cosm.js") : found;
  // With no folder open, the server serves the one that it starts in.
  const options = { cwd: dirname(found) };
  if (!script.endsWith(".js")) return { command: script, args: ["lsp"], options };
  // Not the editor's own Node, for which cosm's SQLite was not compiled.
  return { command: programsOnPath("node")[0] ?? "node", args: [script, "lsp"], options };
}
