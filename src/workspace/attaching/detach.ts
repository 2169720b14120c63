import { rmSync } from "node:fs";
import { CosmError } from "../../model/errors.ts";
import type { Warning } from "../../model/shapes.ts";
import { readAttachment } from "../home.ts";
import { installBackup } from "../install-backup.ts";
import type { Workspace } from "../workspace.ts";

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
    } finally {
      rmSync(download, { force: true });
    }
  });
}
