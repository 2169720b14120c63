// Takes docs/images/prism.png anew; with a folder, a picture of each view in both themes is put there instead.
// Usage: npm run build && node scripts/prism-picture.mjs [FOLDER]
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { createJiti } from "jiti";
import { withPage } from "../bench/support/browser.mjs";
import { clearScratch, scratchFolder } from "../bench/support/folders.mjs";
import { cosm } from "../bench/support/programs.mjs";

const jiti = createJiti(import.meta.url);
const { connectDendrite, startBroker } = await jiti.import("../src/signals/index.ts");
const { plannerScene } = await jiti.import("../src/testing/prism-scene.ts");
const [everyViewIn] = process.argv.slice(2);

const broker = await startBroker({ port: 0 });
const dendrite = await connectDendrite({ url: broker.url, id: "front-desk" });
await dendrite.host(...plannerScene(40));

async function takePictures(browser, url) {
  const page = await browser.newPage({ viewport: { width: 1280, height: 640 }, reducedMotion: "reduce" });
  await page.goto(url);
  await page.locator(".participant").first().waitFor();
  const onQuestion = () => sleep(120, { granted: true });
  for (const site of ["Lakeside 4", "Pines 2", "Meadow 9"])
    await dendrite.call({ neuron: "planner", onQuestion }, { site });
  const take = async (view, colorScheme, path) => {
    await page.emulateMedia({ colorScheme });
    await page.getByRole("link", { name: view, exact: true }).click();
    await sleep(1200);
    await page.screenshot({ path });
  };
  if (!everyViewIn)
    return take("Execution", "dark", fileURLToPath(new URL("../docs/images/prism.png", import.meta.url)));
  for (const view of ["Live", "Execution", "Causes", "Record", "Numbers"])
    for (const theme of ["light", "dark"]) await take(view, theme, join(everyViewIn, `${view}-${theme}.png`));
}

try {
  const folder = scratchFolder();
  await withPage(cosm(folder, "prism", "--port", "0", "--url", broker.url).argv, { folder }, takePictures);
} finally {
  await dendrite.close();
  await broker.close();
  clearScratch();
}
