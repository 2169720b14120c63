// code-server with the VSIX installed, and Chromium in front of it.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, writeFileSync } from "node:fs";
import { networkInterfaces } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { chromium } from "playwright-core";

const PATIENCE_MS = 30_000;
const VSIX = fileURLToPath(new URL("../cosm.vsix", import.meta.url));

const QUIET = {
  "telemetry.telemetryLevel": "off",
  "update.mode": "none",
  "extensions.autoCheckUpdates": false,
  "extensions.autoUpdate": false,
  "extensions.ignoreRecommendations": true,
  "chat.disableAIFeatures": true,
  "workbench.startupEditor": "none",
  "workbench.secondarySideBar.defaultVisibility": "hidden",
  "workbench.colorTheme": "Default Dark Modern",
  "editor.minimap.enabled": false,
  "editor.stickyScroll.enabled": false,
  "files.autoSave": "off",
};

/** Tries `check` until it stops throwing. */
export async function until(check) {
  for (const deadline = Date.now() + PATIENCE_MS; ; await sleep(200)) {
    try {
      return await check();
    } catch (error) {
      if (Date.now() > deadline) throw error;
    }
  }
}

export async function startWorkbench(scratch, settings) {
  // The editor has no password, and must reach nothing.
  if (Object.values(networkInterfaces()).some((addresses) => addresses.some(({ internal }) => !internal)))
    throw new Error("Run this where there is no network but loopback: see docs/editors.md");
  const program = process.env.CODE_SERVER ?? "code-server";
  const data = join(scratch, "data");
  const env = {
    ...process.env,
    HOME: scratch,
    XDG_CONFIG_HOME: scratch,
    XDG_DATA_HOME: scratch,
    EXTENSIONS_GALLERY: "{}",
  };
  const flags = ["--user-data-dir", data, "--extensions-dir", join(scratch, "extensions")];
  const configure = (folder, values) => {
    mkdirSync(join(data, folder), { recursive: true });
    writeFileSync(join(data, folder, "settings.json"), JSON.stringify(values));
  };
  configure("User", QUIET);
  configure("Machine", settings);
  execFileSync(program, [...flags, "--install-extension", VSIX], { env });
  const serving = ["--bind-addr", "127.0.0.1:0", "--auth", "none", "--disable-telemetry", "--disable-update-check"];
  const server = spawn(program, [...flags, ...serving], { env, detached: true, stdio: ["ignore", "pipe", "inherit"] });
  const stopServer = () => process.kill(-server.pid);
  process.once("exit", stopServer);
  let url;
  for (let said = ""; !url; url = /listening on (http:\S+)/.exec(said)?.[1]) said += await once(server.stdout, "data");
  server.stdout.resume();
  const browser = await chromium.launch({ executablePath: process.env.CHROMIUM ?? "/usr/bin/chromium" });
  const page = await browser.newPage({ viewport: { width: 1200, height: 720 } });
  page.setDefaultTimeout(PATIENCE_MS);

  const texts = async (selector) =>
    (await page.locator(selector).allInnerTexts()).map((text) => text.replace(/\s+/g, " ").trim());
  /** Types in the box at the top, and takes the first row that has `hasText`. */
  const pick = (typed, hasText) =>
    until(async () => {
      await page.keyboard.press("Escape");
      await page.keyboard.press("F1");
      await page.locator(".quick-input-box input").fill(typed, { timeout: 3000 });
      await page.locator(".quick-input-list .monaco-list-row", { hasText }).first().click({ timeout: 8000 });
    });
  return {
    page,
    texts,
    pick,
    command: (title) => pick(`>${title}`, title),
    configure: (values) => configure("Machine", values),
    open: (folder) => page.goto(`${url}?folder=${encodeURIComponent(folder)}`),
    async stop() {
      await browser.close();
      process.off("exit", stopServer);
      stopServer();
      await once(server, "exit");
    },
  };
}
