// Guesses at what a shell command does, by its words. Nothing is refused on a guess.
import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { unique } from "../../model/collections.ts";
import { statOf } from "../../workspace/disk.ts";

const MOST_WORDS = 200;

const PRINTS = /^(cat|nl|sed -n)\s/;
/** What changes in a file while one of these runs is someone else's doing, or is recorded already. */
const LEAVES_FILES =
  /^(cd|echo|ls|head|tail|wc|grep|rg|diff|stat|sleep|cosm|git (add|diff|log|show|status|blame|commit)|(\S+ )?(-m )?(py|vi)?test)(\s|$)/;

function partsOf(command: string): string[] | undefined {
  const bare = command.replace(/'[^']*'|"[^"]*"/g, "''").replace(/\d?>\s*(&\d|\/dev\/null)/g, "");
  return bare.includes(">") ? undefined : bare.split(/[;&|\n]+/).flatMap((part) => part.trim() || []);
}

export const mayWrite = (command: string): boolean =>
  partsOf(command)?.some((part) => !PRINTS.test(part) && !LEAVES_FILES.test(part)) ?? true;

export const printsFiles = (command: string): boolean => partsOf(command)?.some((part) => PRINTS.test(part)) ?? false;

/** The files that it may name, from `cwd` and from any folder that it enters. */
export function filesNamedIn(command: string, cwd: string): string[] {
  const quoted = [...command.matchAll(/"([^"\n]+)"|'([^'\n]+)'/g)].map((match) => match[1] ?? match[2] ?? "");
  const words = unique([...command.split(/[\s"'`;|&<>()=,]+/), ...quoted]).filter(
    (word) => word !== "" && word.length < 250 && !word.includes("\0") && !word.startsWith("-"),
  );
  const entered = [...command.matchAll(/\bcd\s+(?:"([^"]+)"|'([^']+)'|([^\s;&|)]+))/g)].map((match) =>
    resolve(cwd, match[1] ?? match[2] ?? match[3] ?? ""),
  );
  const files = words.flatMap((word) => [cwd, ...entered].map((folder) => resolve(folder, word)));
  const isFile = (file: string): boolean => (existsSync(file) ? !statOf(file)?.isDirectory() : /\.\w+$/.test(file));
  return unique(files).filter(isFile).slice(0, MOST_WORDS);
}
