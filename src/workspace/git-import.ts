// Importing from git into the universe of a folder, which is made first if there is none.
import { readdirSync } from "node:fs";
import { basename } from "node:path";
import { type Imported, type ImportOptions, importRepository, startOf } from "../git/import.ts";
import { livesIn, type Repository } from "../git/repository.ts";
import { CosmError } from "../model/errors.ts";
import { openLocalUniverse } from "../universe/local.ts";
import { init, makeStateDir } from "./init.ts";
import { type Location, locationAt } from "./location.ts";
import { Workspace } from "./workspace.ts";

type Options = Omit<ImportOptions, "name" | "isOwn">;

export async function importInto(folder: string, repository: Repository, options: Options): Promise<Imported> {
  // A wrong ref is told before anything is made.
  await startOf(repository, options.ref);
  const location = locationAt(folder);
  const workspace = await Workspace.open(folder).catch(async (error) => {
    if (!(error instanceof CosmError) || error.code !== "no_universe") throw error;
    if (!location.git) return undefined;
    await init(folder, options);
    return Workspace.open(folder);
  });
  if (!workspace) return importIntoEmpty(location, repository, options);
  try {
    const isOwn = livesIn(workspace.universeFile, repository);
    const { root, git } = workspace.location;
    if (isOwn && git && root !== git.top) {
      const hint = `Git's commits are of the whole repository. Import them in ${git.top}.`;
      throw new CosmError("invalid", `This universe holds only the folder ${root}`, hint);
    }
    await workspace.current(async () => {});
    const imported = await importRepository(workspace.universe, repository, { ...options, name: "", isOwn });
    await workspace.current(async () => {});
    return { ...imported, warnings: [...imported.warnings, ...workspace.takeNotices()] };
  } finally {
    await workspace.close();
  }
}

/** It can be interrupted and run again, as `init` can, which comes last. */
async function importIntoEmpty(location: Location, repository: Repository, options: Options): Promise<Imported> {
  const { root, stateDir, universeFile } = location;
  if (readdirSync(root).some((name) => name !== basename(stateDir))) {
    const hint =
      "Import in an empty folder or in the repository's own checkout, or record these files first: cosm init";
    throw new CosmError("exists", `${root} has files, and is not a cosm workspace`, hint);
  }
  makeStateDir(location);
  const universe = await openLocalUniverse(universeFile, { create: true });
  const name = basename(root) || "root";
  const imported = await importRepository(universe, repository, { ...options, name }).finally(() => universe.close());
  const { warnings } = await init(root, options);
  return { ...imported, warnings: [...imported.warnings, ...warnings] };
}
