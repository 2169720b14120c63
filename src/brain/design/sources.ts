// A project's modules as they are on disk now. Each is parsed again only when its text has changed.
import { existsSync, lstatSync, realpathSync, type Stats } from "node:fs";
import { join, sep } from "node:path";
import { textOf } from "../../model/text.ts";
import { hostedModules, modulesIn, ONCE_FOLDER } from "../project/modules.ts";
import { type Module, parseModule } from "./declarations.ts";
import { bytesAt } from "./files.ts";

export interface Source extends Module {
  /** A script in `once/` is not, nor a module that is only imported, but they may name participants. */
  isHosted: boolean;
  /** Why the file may not be written. */
  readOnly?: string;
  mode?: number;
}

const OWNER_WRITES = 0o200;
const NOT_UTF_8 = { line: 1, message: "It is not saved as UTF-8." };

function obstacleToWriting(
  root: string,
  bytes: Buffer,
  stat: Stats | undefined,
  { path, problem }: Module,
): string | undefined {
  if (textOf(bytes) === undefined) return `${path} is not saved as UTF-8.`;
  if (problem) return `${path} has a syntax error on line ${problem.line}: ${problem.message}`;
  if (stat?.isSymbolicLink()) return `${path} is a link to another file.`;
  if (!isOwn(root, path)) return `${path} is in a linked folder outside the project.`;
  return stat && !(stat.mode & OWNER_WRITES) ? `${path} is a read-only file.` : undefined;
}

/** While a module is half typed, it keeps the participants that it last had, so that the canvas stays still. */
function reread(path: string, text: string, last: Module | undefined): Module {
  if (last?.text === text) return last;
  const module = parseModule(path, text);
  return module.program || !last ? module : { ...module, declarations: last.declarations, imports: last.imports };
}

/** Code that is shared with other projects, even by way of a link, is not this one's to change. */
function isOwn(root: string, path: string): boolean {
  if (/^\.\.\/|(^|\/)node_modules\//.test(path) || !existsSync(join(root, path))) return false;
  return realpathSync(join(root, path)).startsWith(realpathSync(root) + sep);
}

export function sourceReader(root: string): () => Source[] {
  let known = new Map<string, Source>();
  return () => {
    const hosted = new Set(hostedModules(root));
    const paths = new Set([...hosted, ...modulesIn(root, ONCE_FOLDER)]);
    const sources: Source[] = [];
    for (const path of paths) {
      const file = join(root, path);
      const bytes = bytesAt(file);
      if (!bytes) continue;
      const module = reread(path, bytes.toString(), known.get(path));
      const problem = module.problem && (textOf(bytes) === undefined ? NOT_UTF_8 : module.problem);
      const stat = lstatSync(file, { throwIfNoEntry: false });
      sources.push({
        ...module,
        problem,
        isHosted: hosted.has(path),
        readOnly: obstacleToWriting(root, bytes, stat, module),
        mode: stat?.mode,
      });
      for (const other of module.imports) if (!paths.has(other) && isOwn(root, other)) paths.add(other);
    }
    known = new Map(sources.map((source) => [source.path, source]));
    return sources;
  };
}
