// The dashboard, or another of our pages, in headless Chromium.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { chromium } from "playwright-core";
import { cosm } from "./programs.mjs";

const NO_NETWORK_OF_ITS_OWN =
  "--disable-gpu --disable-quic --no-first-run --disable-background-networking --disable-component-update --disable-sync";

function chromiumPath() {
  const found = ["chromium", "chromium-browser", "google-chrome"]
    .flatMap((name) => process.env.PATH.split(delimiter).map((folder) => join(folder, name)))
    .find((path) => existsSync(path));
  if (!found) throw new Error("Chromium is not on the PATH");
  return found;
}

/** Runs `cosm serve` in `folder`, and gives `work` the browser and the address, token included. */
export const withDashboard = (folder, agent, work) => withPage(cosm(folder, "serve").argv, { folder, agent }, work);

/** The same for any command that serves a page. `work` is also given its process. */
export async function withPage([program, ...args], { folder, agent }, work) {
  const env = { ...process.env, COSM_AGENT: agent };
  const browser = await chromium.launch({ executablePath: chromiumPath(), args: NO_NETWORK_OF_ITS_OWN.split(" ") });
  const server = spawn(program, args, { cwd: folder, env, stdio: ["ignore", "pipe", "inherit"] });
  const ended = once(server, "exit");
  try {
    const [said] = await Promise.race([once(server.stdout, "data"), ended]);
    return await work(browser, JSON.parse(said).url, server);
  } finally {
    await browser.close();
    server.kill();
    await ended;
  }
}

/** Until nothing on the page is loading. */
export const settled = (page) => page.waitForFunction(() => !document.querySelector(".loading, [aria-busy=true]"));
