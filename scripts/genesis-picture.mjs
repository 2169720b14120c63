// Takes docs/images/genesis.png anew. Usage: npm run build && node scripts/genesis-picture.mjs
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { settled, withPage } from "../bench/support/browser.mjs";
import { clearScratch, scratchFolder } from "../bench/support/folders.mjs";
import { cosm } from "../bench/support/programs.mjs";
import { startBroker } from "../dist/signals.js";

async function takePicture(browser, url) {
  const viewport = { width: 1440, height: 890 };
  const page = await browser.newPage({ viewport, colorScheme: "dark", reducedMotion: "reduce" });
  const click = (name) => page.getByRole("button", { name, exact: true }).click();
  const place = async (kind, name) => {
    await page.getByRole("navigation").getByText(kind).click();
    await page.keyboard.type(`${name}\n`);
    await page.getByTitle(`Remove ${name}`).waitFor();
  };
  await page.goto(url);
  await click("Start a project");
  await click("Neuron greeter");
  await place("Memory", "reviews");
  await place("Function", "critic");
  for (const name of ["greeter", "reviews"]) {
    await page.getByRole("checkbox", { name }).check();
    await page.getByRole("img", { name: `critic to ${name}` }).waitFor({ state: "attached" });
  }
  await click("Neuron greeter");
  await click("Run");
  await page.getByLabel("Input").fill("Ada");
  await click("Send");
  await page.getByLabel("Reply").waitFor();
  await page.locator(".news").waitFor({ state: "detached" });
  await settled(page);
  await page.screenshot({ path: fileURLToPath(new URL("../docs/images/genesis.png", import.meta.url)) });
}

const folder = scratchFolder();
const broker = await startBroker({ port: 0 });
try {
  const { argv } = cosm(folder, "genesis", join(folder, "my-brain"), "--port", "0", "--url", broker.url);
  await withPage(argv, { folder, agent: "maya" }, takePicture);
} finally {
  await broker.close();
  clearScratch();
}
