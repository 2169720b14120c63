// Takes the pictures in docs/images anew. Usage: npm run build && node scripts/dashboard-pictures.mjs
import { cpSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { settled, withDashboard } from "../bench/support/browser.mjs";
import { clearScratch, scratchFolder } from "../bench/support/folders.mjs";
import { initUniverse, openUniverse } from "../dist/index.js";
import { stageFleet } from "./dashboard-fleet-scene.mjs";
import { hoursAgo, stage } from "./dashboard-scene.mjs";

// The fleet's is first, since its made-up workers soon count as silent.
const PICTURES = [
  ["dashboard-fleet", "light", "?page=fleet", ".tile"],
  ["dashboard", "dark", "?page=graph&view=symbol&symbol=Fail&tab=history", ".hljs-keyword"],
  ["dashboard-live", "light", "", ".node"],
  ["dashboard-proposal", "light", "?page=proposals&proposal=1", ".hljs-keyword"],
];

const inProject = (path) => fileURLToPath(new URL(`../${path}`, import.meta.url));

async function takePictures(browser, url) {
  const page = await browser.newPage({ viewport: { width: 1440, height: 890 }, reducedMotion: "reduce" });
  for (const [name, colorScheme, query, drawn] of PICTURES) {
    await page.emulateMedia({ colorScheme });
    await page.goto(url.replace("#", `${query}#`));
    await page.getByText("Connected").waitFor();
    await page.locator(drawn).first().waitFor();
    await settled(page);
    await page.screenshot({ path: inProject(`docs/images/${name}.png`) });
  }
}

const folder = join(scratchFolder(), "camping");
try {
  cpSync(inProject("examples/camping"), folder, { recursive: true });
  await hoursAgo(320, () => initUniverse(folder, { agent: "maya" }));
  const open = await openUniverse(folder);
  await stageFleet(open);
  await stage(open);
  await open.close();
  await withDashboard(folder, "maya", takePictures);
} finally {
  clearScratch();
}
