import { CosmError } from "../model/errors.ts";
import { useOptimiser } from "../model/optimiser.ts";
import { startLocalServer } from "../server/local-server.ts";
import { openSqliteStore } from "../store/sqlite.ts";
import { universeOver } from "../universe/local.ts";
import { Workspace } from "../workspace/workspace.ts";
import type { Invocation, Outcome } from "./command.ts";
import { pageOptions, showPage } from "./show-page.ts";

async function universeFileAt(cwd: string): Promise<string> {
  const workspace = await Workspace.open(cwd);
  try {
    if (workspace.attachment) {
      const hint = `Open ${workspace.attachment.url} in a browser.`;
      throw new CosmError("invalid", "This universe is on a server, which has its dashboard", hint);
    }
    // The universe catches up with git only when a command runs.
    await workspace.branch();
    return workspace.universeFile;
  } finally {
    await workspace.close();
  }
}

export async function serveDashboard(invocation: Invocation): Promise<Outcome> {
  useOptimiser();
  const store = await openSqliteStore(await universeFileAt(invocation.cwd));
  const universe = await universeOver(store);
  try {
    const { name } = await universe.info();
    const server = await startLocalServer({ name, universe, store }, pageOptions(invocation));
    await showPage(server, `The dashboard of ${name}`, invocation, { universe: name });
  } finally {
    await universe.close();
  }
  return { text: () => "" };
}
