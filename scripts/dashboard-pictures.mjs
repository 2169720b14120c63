// Takes the pictures in docs/images anew. Usage: npm run build && node scripts/dashboard-pictures.mjs
import { cpSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { settled, withDashboard } from "../bench/support/browser.mjs";
import { clearScratch, scratchFolder } from "../bench/support/folders.mjs";
import { initUniverse, openUniverse } from "../dist/index.js";
import { hoursAgo, stage } from "./dashboard-scene.mjs";

const PICTURES = [
  ["dashboard", "dark", "?page=graph&view=symbol&symbol=Fail&tab=history"],
  ["dashboard-live", "light", ""],
  ["dashboard-proposal", "light", "?page=proposals&proposal=1"],
];

const inProject = (path) => fileURLToPath(new URL(`../${path}`, import.meta.url));

async function takePictures(browser, url) {
  const page = await browser.newPage({ viewport: { width: 1440, height: 890 }, reducedMotion: "reduce" });
  for (const [name, colorScheme, query] of PICTURES) {
    await page.emulateMedia({ colorScheme });
    await page.goto(url.replace("#", `${query}#`));
    await page.getByText("Connected").waitFor();
    await page
      .locator(query ? ".hljs-keyword" : ".node")
      .first()
      .waitFor();
    await settled(page);
    await page.screenshot({ path: inProject(`docs/images/${name}.png`) });
  }
}

const folder = join(scratchFolder(), "camping");
try {
  cpSync(inProject("examples/camping"), folder, { recursive: true });
  await hoursAgo(320, () => initUniverse(folder, { agent: "maya" }));
  const open = await openUniverse(folder);
  await stage(open);
  await open.close();
  await withDashboard(folder, "maya", takePictures);
} finally {
  clearScratch();
}
