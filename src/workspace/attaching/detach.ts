import { existsSync, rmSync } from "node:fs";
import { dirname } from "node:path";
import { CosmError } from "../../model/errors.ts";
import type { Warning } from "../../model/shapes.ts";
import { shellWord } from "../../model/text.ts";
import { readAttachment } from "../home.ts";
import { installBackup } from "../install-backup.ts";
import type { Workspace } from "../workspace.ts";

/** For a workspace whose server no longer has its universe. */
export function startAgainHint(home: string): string {
  const [backup, stateDir] = [existsSync(home) ? shellWord(home) : "BACKUP", shellWord(dirname(home))];
  return `Go on from a backup with cosm init --from ${backup}; or, to keep only the files, delete ${stateDir} and run cosm init.`;
}

/** Takes a copy of the whole universe, and makes this machine's workspaces use it. The server keeps its own. */
export async function detach(workspace: Workspace): Promise<{ url: string; warnings: Warning[] }> {
  const { universe, universeFile } = workspace;
  const attachment = readAttachment(universeFile);
  if (!attachment)
    throw new CosmError("invalid", "This universe is not on a server", "To put it on one: cosm push URL");
  const download = `${universeFile}.download`;
  // Under the lock, so that no command here records anything after the copy is made.
  return workspace.locked(async () => {
    try {
      await universe.backup({ file: download });
      return { url: attachment.url, warnings: await installBackup(download, universeFile) };
    } catch (error) {
      if (!(error instanceof CosmError) || !["not_found", "no_universe"].includes(error.code)) throw error;
      const hint = `Ask an admin whether it was deleted, or your token may not read it. ${startAgainHint(universeFile)}`;
      throw new CosmError(error.code, error.message, hint, error.details);
    } finally {
      rmSync(download, { force: true });
    }
  });
}
