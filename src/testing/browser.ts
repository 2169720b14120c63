// One real Chromium for a file of tests.
import { type Browser, type BrowserContextOptions, chromium } from "playwright-core";
import { afterAll, expect, type TestContext } from "vitest";
import { requireProgram } from "./programs.ts";

const NO_NETWORK_OF_ITS_OWN = [
  "--disable-gpu",
  "--disable-quic",
  "--no-first-run",
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-sync",
];

/**
 * Call at the top of a test file. What it gives opens a tab with no stored state, and fails the test if the page
 * throws, shows an alert or runs into the content security policy.
 */
export function sharedBrowser() {
  let launched: Promise<Browser> | undefined;
  afterAll(async () => (await launched)?.close());
  return async (context: TestContext, url: string, options: BrowserContextOptions = {}) => {
    const executablePath = requireProgram(context, "chromium", "chromium-browser", "google-chrome");
    launched ??= chromium.launch({ executablePath, args: NO_NETWORK_OF_ITS_OWN });
    const page = await (await launched).newPage({
      viewport: { width: 1400, height: 900 },
      reducedMotion: "reduce",
      ...options,
    });
    const faults: string[] = [];
    page.on("pageerror", ({ message }) => faults.push(message));
    page.on("console", (said) => /Content Security Policy/i.test(said.text()) && faults.push(said.text()));
    page.on("dialog", (dialog) => faults.push(dialog.message()) && dialog.dismiss());
    context.onTestFinished(async () => {
      await page.close();
      expect(faults).toEqual([]);
    });
    await page.goto(url);
    return page;
  };
}
