// `cosm genesis`, as built, in a real browser.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import type { Locator, Page } from "playwright-core";
import { expect, onTestFinished, test } from "vitest";
import { startBroker } from "../../signals/synapse/broker.ts";
import { sharedBrowser } from "../../testing/browser.ts";
import { COSM } from "../../testing/cli.ts";
import { scratch, writeFiles } from "../../testing/repository.ts";

const openTab = sharedBrowser();
const PATIENT = { timeout: 30_000 };
const textOf = (locator: Locator) => expect.poll(() => locator.innerText(), PATIENT);
const button = (page: Page, name: string) => page.getByRole("button", { name, exact: true });

async function genesis(files = {}) {
  const root = scratch(files);
  const broker = await startBroker({ port: 0 });
  const words = [COSM, "genesis", root, "--port", "0", "--url", broker.url, "--json"];
  const child = spawn(process.execPath, words, { stdio: ["ignore", "pipe", "inherit"] });
  const ended = once(child, "exit");
  onTestFinished(async () => {
    child.kill();
    await ended;
    await broker.close();
  });
  const [line] = await once(createInterface(child.stdout), "line");
  const read = (path: string) => (existsSync(join(root, path)) ? readFileSync(join(root, path), "utf8") : "");
  const file = (path: string) => expect.poll(() => read(path), PATIENT);
  return { root, child, url: JSON.parse(line).url as string, read, file };
}

async function drag(page: Page, from: Locator, to: Locator) {
  await from.hover();
  await page.mouse.down();
  await to.hover({ force: true });
  await page.mouse.up();
}

test("an empty folder becomes a system that is placed, wired, edited by hand, run and asked", async (context) => {
  const { root, url, read, file } = await genesis();
  const page = await openTab(context, url);
  await button(page, "Start a project").click();
  await button(page, "Neuron greeter").waitFor();

  await page.getByRole("button", { name: "Function" }).dragTo(page.getByRole("region", { name: "Participants" }), {
    targetPosition: { x: 420, y: 400 },
  });
  await page.keyboard.type("no name\n");
  await textOf(page.getByRole("dialog")).toContain("cannot be a participant's name");
  await page.getByRole("dialog").getByLabel("Name").fill("critic");
  await page.keyboard.press("Enter");
  await drag(page, button(page, "Drag a wire from critic"), button(page, "Engram notes"));
  await file("neurons/critic.ts").toContain('  neuron: handle,\n  engrams: ["notes"],\n');
  await file("genesis.json").toContain("neurons/critic.ts");
  await page.getByRole("img", { name: "greeter to clock" }).locator(".wire-reach").hover({ force: true });
  await button(page, "Unwire greeter from clock").click();
  await file("neurons/greeter.ts").toContain('  engrams: ["notes"],\n});');

  const byHand = `// <img src=x onerror=alert(1)>\n${read("neurons/critic.ts").replace("engrams", 'calls: ["greeter"], $&')}`;
  writeFiles(root, { "neurons/critic.ts": byHand });
  await page.getByRole("img", { name: "critic to greeter" }).waitFor({ state: "attached" });
  await textOf(page.getByRole("region", { name: "Source" })).toContain("<img src=x");

  await button(page, "Edit function").click();
  const body = 'if (await context.permit("be frank")) return context.call("greeter", input);';
  await page.getByLabel("Code").fill(`export async function handle(input, context) {\n  ${body}\n}`);
  await page.keyboard.press("Escape");
  await page.keyboard.press("Control+Enter");
  await file("neurons/critic.ts").toMatch(/^\/\/ <img.*be frank.*calls: \["greeter"\]/s);

  await button(page, "Run").click();
  await textOf(page.getByRole("region", { name: "Output" })).toMatch(/neuron +critic/);
  await button(page, "Send").click();
  await button(page, "Allow").click();
  await page.getByLabel("Answer").fill("Ada");
  await page.keyboard.press("Enter");
  await textOf(page.getByLabel("Reply")).toContain("Hello, Ada!");
  await textOf(page.getByRole("list", { name: "Signals" })).toMatch(/TASK.*PERMISSION.*FINAL/s);

  writeFiles(root, { "neurons/critic.ts": `${read("neurons/critic.ts")}const = ;\n` });
  await textOf(page.getByRole("complementary")).toContain("Read-only. neurons/critic.ts has a syntax error on line 13");
  await button(page, "Restart").click();
  await textOf(page.getByRole("region", { name: "Output" })).toContain("error: neurons/critic.ts:13");
  await textOf(page.getByRole("banner")).toContain("Failed");
});

test("the keyboard alone places, wires, renames, moves, removes and undoes", async (context) => {
  const { url, file } = await genesis({ "neurons/desk.ts": 'export default axon({ id: "desk" });' });
  const page = await openTab(context, url);
  const { keyboard } = page;
  const focus = (label: string) => page.locator(`:focus[aria-label="${label}"]`).waitFor();
  await button(page, "Neuron desk").waitFor();
  await keyboard.press("2");
  await focus("Name");
  await keyboard.type("door\n");
  await focus("Receptor door");
  await keyboard.press("Shift+ArrowDown");
  await file("genesis.json").toContain('"receptors/door.ts#default": [16, 208]');
  await keyboard.press("Enter");
  await focus("Name");
  for (const key of ["Control+a", ..."gate", "Tab", "Tab", "9", "Tab", "Tab", "Space"]) await keyboard.press(key);
  await file("receptors/door.ts").toContain('  id: "gate",\n  port: 9,\n  neuron: "desk",\n');
  await keyboard.press("Escape");
  await focus("Receptor gate");
  await keyboard.press("Delete");
  await file("removed/door.ts").toContain("gate");
  await keyboard.press("Control+z");
  await file("receptors/door.ts").toContain("gate");
  await keyboard.press("Control+Shift+z");
  await file("receptors/door.ts").toBe("");
});

test("neither what is typed in the page nor what is saved meanwhile is lost", async (context) => {
  const desk = (capabilities: string) =>
    `export default axon({ id: "desk", capabilities: [${capabilities}], neuron: () => 1 });`;
  const tools = 'export default mcpEffector({ id: "tools", command: "sh", args: ["-c", `a\n\nb`, ""] });';
  const { root, url, read, file } = await genesis({ "neurons/desk.ts": desk('"a"'), "effectors/tools.ts": tools });
  const page = await openTab(context, url);
  await button(page, "Effector tools").click();
  await textOf(page.getByRole("complementary")).toContain('["-c","a\\n\\nb",""] is more than a plain value');

  await button(page, "Neuron desk").click();
  await page.getByLabel("Capabilities").fill("a, mine");
  writeFiles(root, { "neurons/desk.ts": desk('"a", "by-hand"') });
  await textOf(page.getByRole("region", { name: "Source" })).toContain("by-hand");
  await page.keyboard.press("Enter");
  await page.getByText("neurons/desk.ts has changed meanwhile").waitFor();
  expect(read("neurons/desk.ts")).toBe(desk('"a", "by-hand"'));

  await button(page, "Edit function").click();
  await page.getByLabel("Code").fill("() => 2");
  await page.reload();
  await button(page, "Save").click();
  await file("neurons/desk.ts").toContain("() => 2");
  await page.getByRole("dialog").waitFor({ state: "detached" });
  await page.reload();
  await button(page, "Neuron desk").waitFor();
  expect(await page.getByRole("dialog").count()).toBe(0);
});

test("a participant in an array stays chosen, with the field that is being typed in, through a rename", async (context) => {
  const { url, file } = await genesis({
    "neurons/all.ts": 'export default [axon({ id: "one" }), axon({ id: "two" })];',
  });
  const page = await openTab(context, url);
  await button(page, "Neuron two").click();
  await page.getByLabel("Name", { exact: true }).fill("last");
  await page.getByLabel("Capabilities").click();
  await button(page, "Neuron last").waitFor();
  await page.keyboard.type("run\n");
  await file("neurons/all.ts").toContain('{ id: "last", capabilities: ["run"] }');
});

test("only the holder of the token is served, and what was run ends even if Genesis is killed", async () => {
  const module = `import { engram } from "cosm/signals";
    import { writeFileSync } from "node:fs";
    process.on("exit", () => writeFileSync(new URL("../ended", import.meta.url), "yes"));
    export default engram({ id: "notes" });`;
  const { child, url, file } = await genesis({ "engrams/notes.ts": module });
  const [origin, token] = url.split("/#token=");
  const call = (name: string, init = {}) =>
    fetch(`${origin}/api/genesis/${name}`, { headers: { authorization: `Bearer ${token}` }, ...init });
  expect((await call("board", { headers: {} })).status).toBe(401);
  expect((await call("run", { method: "POST", headers: {} })).status).toBe(401);
  const elsewhere = { authorization: `Bearer ${token}`, origin: "http://example.test" };
  expect((await call("run", { method: "POST", headers: elsewhere })).status).toBe(403);
  expect((await call("code?key=../genesis.json")).status).toBe(404);
  expect((await fetch(`${origin}/`)).headers.get("content-security-policy")).toContain("frame-ancestors 'none'");
  await call("run", { method: "POST" });
  await expect.poll(async () => (await (await call("trial")).json()).state, PATIENT).toBe("running");
  child.kill("SIGKILL");
  await file("ended").toBe("yes");
});
