import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { CosmError } from "../model/errors.ts";
import { useOptimiser } from "../model/optimiser.ts";
import { startLocalServer } from "../server/local-server.ts";
import { openSqliteStore } from "../store/sqlite.ts";
import { universeOver } from "../universe/local.ts";
import { Workspace } from "../workspace/workspace.ts";
import type { Invocation, Outcome } from "./command.ts";
import { printOutcome } from "./report.ts";
import { stopSignal } from "./stop-signal.ts";
import { plain } from "./terminal.ts";

const OPENERS: Partial<Record<NodeJS.Platform, string>> = { darwin: "open", win32: "explorer" };

/**
 * Other users can read a program's arguments, so the browser is given a private file that leads to the page instead
 * of the URL with its secret. Gives the function that removes the file.
 */
function openInBrowser(url: string): () => void {
  const folder = mkdtempSync(join(tmpdir(), "cosm-serve-"));
  const page = join(folder, "open.html");
  writeFileSync(page, `<!doctype html><meta http-equiv="refresh" content="0;url=${url}">`);
  spawn(process.env.BROWSER || OPENERS[process.platform] || "xdg-open", [page], { stdio: "ignore", detached: true })
    .on("error", () => process.stderr.write("No browser could be started. Open the address above.\n"))
    .unref();
  return () => rmSync(folder, { recursive: true, force: true });
}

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

export async function serveDashboard({ given, agent, cwd, json }: Invocation): Promise<Outcome> {
  useOptimiser();
  const store = await openSqliteStore(await universeFileAt(cwd));
  const universe = await universeOver(store);
  try {
    const { name } = await universe.info();
    const options = {
      agent,
      port: given.port as number | undefined,
      log: { level: "error", to: process.stderr },
    } as const;
    const { url, stop } = await startLocalServer({ name, universe, store }, options);
    const stopped = once(stopSignal(), "abort");
    const text = (): string => `The dashboard of ${plain(name)} is at\n\n  ${url}\n\nStop it with Ctrl-C.\n`;
    printOutcome({ value: { universe: name, url }, text }, json);
    const removePage = given.open ? openInBrowser(url) : undefined;
    await stopped;
    removePage?.();
    await stop();
  } finally {
    await universe.close();
  }
  return { text: () => "" };
}
