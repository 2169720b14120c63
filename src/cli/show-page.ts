import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { PageServer, PageServerOptions } from "../server/page-server.ts";
import type { Invocation } from "./command.ts";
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

export function pageOptions({ given, agent }: Invocation, defaultPort?: number): PageServerOptions {
  return {
    agent,
    port: (given.port as number | undefined) ?? defaultPort,
    log: { level: "error", to: process.stderr },
  };
}

/** Says where the page is, opens it for `--open`, and stops its server when the process is asked to end. */
export async function showPage(
  { url, stop }: PageServer,
  title: string,
  { given, json }: Invocation,
  facts: object = {},
): Promise<void> {
  const stopped = once(stopSignal(), "abort");
  const text = (): string => `${plain(title)} is at\n\n  ${url}\n\nStop it with Ctrl-C.\n`;
  printOutcome({ value: { ...facts, url }, text }, json);
  const removePage = given.open ? openInBrowser(url) : undefined;
  await stopped;
  removePage?.();
  await stop();
}
