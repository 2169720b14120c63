// Runs a project's modules, and finds the participants that they export.
import { readFileSync, realpathSync } from "node:fs";
import { join, sep } from "node:path";
import { CosmError } from "../../model/errors.ts";
import { linesOf, shellWord } from "../../model/text.ts";
import type { Participant } from "../../signals/dendrite/dendrite.ts";
import type * as Signals from "../../signals/index.ts";
import { reasonOf } from "../../signals/synapse/settings.ts";
import { adopted, libraryAliases } from "./library.ts";
import { FOLDERS, hostedModules } from "./modules.ts";

export interface Project {
  /** The very instance that its modules import. */
  signals: typeof Signals;
  participants: Participant[];
  load(path: string): Promise<Record<string, unknown>>;
}

interface Place {
  path: string;
  line?: number;
}

/** The innermost of the project's own lines that an error names. */
function placeOf(root: string, error: unknown): Place | undefined {
  const told = error instanceof Error ? `${error.message}\n${error.stack}` : "";
  for (const tail of told.split(root + sep).slice(1)) {
    const [, path, line] = /^(?!node_modules)(.+?\.m?[jt]s)(?::(\d+)|$)/m.exec(tail.split("\n")[0] ?? "") ?? [];
    if (path) return { path, line: line ? Number(line) : undefined };
  }
  return undefined;
}

/** What a module threw, or why it could not be read. `path` stands in when the error names no place. */
export function moduleError(root: string, path: string, thrown: unknown): CosmError {
  const error = adopted(thrown);
  const place = placeOf(root, thrown) ?? { path };
  const reason = (reasonOf(error).split("\n")[0] ?? "").replace(/^ParseError: /, "").trim();
  const [, missing] = /^Cannot find (?:module|package) '(.+?)'/.exec(reason) ?? [];
  let hint = "Mend it there, and run it again.";
  if (missing) {
    const lines = linesOf(readFileSync(join(root, place.path), "utf8"));
    place.line ??= lines.findIndex((line) => line.split(/["']/).includes(missing)) + 1 || undefined;
    hint = /^[./]/.test(missing) ? "Correct the import's path." : `Install it in the project: npm install ${missing}`;
  }
  const message = `${place.path}${place.line ? `:${place.line}` : ""}: ${reason}`;
  return new CosmError("invalid", message, error instanceof CosmError ? error.hint : hint, { ...place });
}

function isParticipant(value: unknown): value is Participant {
  const { role, id } = (value ?? {}) as Partial<Participant>;
  return typeof id === "string" && typeof role === "string" && Object.hasOwn(FOLDERS, role);
}

function emptyError(root: string): CosmError {
  const folders = Object.values(FOLDERS).join("/, ");
  const hint = `Export one from a module in ${folders}/, or start a project: cosm brain init ${shellWord(root)}`;
  return new CosmError("not_found", `${root} has no participants`, hint);
}

export async function loadProject(folder: string): Promise<Project> {
  const paths = hostedModules(folder);
  if (paths.length === 0) throw emptyError(folder);
  const root = realpathSync(folder);
  const { createJiti } = await import("jiti");
  // Its cache would be in the temporary folder, where another user could plant code. The price is a slower start.
  const jiti = createJiti(join(root, "brain.ts"), { alias: libraryAliases(), fsCache: false });
  const load: Project["load"] = (path) =>
    jiti.import<Record<string, unknown>>(join(root, path)).catch((error) => {
      throw moduleError(root, path, error);
    });
  const found = new Map<string, { participant: Participant; path: string }>();
  for (const path of paths) {
    const exported = Object.values(await load(path)).flat();
    for (const participant of exported.filter(isParticipant)) {
      const first = found.get(participant.id) ?? { participant, path };
      if (first.participant !== participant)
        throw new CosmError("exists", `${first.path} and ${path} both have ${participant.id}`, "Give each its own id.");
      found.set(participant.id, first);
    }
  }
  if (found.size === 0) throw emptyError(folder);
  const participants = [...found.values()].map(({ participant }) => participant);
  return { signals: await jiti.import<typeof Signals>("cosm/signals"), participants, load };
}
