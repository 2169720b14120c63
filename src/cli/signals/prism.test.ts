// The built Prism in a real browser, and in the terminal.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { expect, onTestFinished, test } from "vitest";
import { newSignal, subjectOf } from "../../signals/index.ts";
import { testBroker } from "../../testing/brokers.ts";
import { sharedBrowser } from "../../testing/browser.ts";
import { COSM, cosm } from "../../testing/cli.ts";
import { testBus } from "../../testing/dendrites.ts";
import { newFleet, shell } from "../../testing/fleet.ts";
import { plannerScene } from "../../testing/prism-scene.ts";
import { repository, scratch, taxOf } from "../../testing/repository.ts";
import { PATIENT } from "../../testing/server.ts";

const openTab = sharedBrowser();

async function prism(cwd: string, url: string, ...words: string[]) {
  const args = [COSM, "prism", "--json", "--url", url, "--namespace", "test", ...words];
  const child = spawn(process.execPath, args, { cwd, stdio: ["ignore", "pipe", "inherit"] });
  onTestFinished(() => void child.kill("SIGKILL"));
  const lines = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
  return { child, next: async () => JSON.parse((await lines.next()).value) };
}

const texts = (locator) => expect.poll(() => locator.allInnerTexts(), PATIENT);

test("the five views follow one run as it happens, and what others send stays text", async (context) => {
  const bus = await testBus((await testBroker()).url);
  const dendrite = await bus.join(...plannerScene());
  const { url } = await (await prism(scratch(), bus.url, "--port", "0")).next();
  const page = await openTab(context, url);
  const view = (name: string) => page.getByRole("link", { name, exact: true }).click();
  await texts(page.locator(".participant strong")).toEqual(["guests", "planner", "pricer", "rates", "weather"]);
  expect(await page.locator(".participant [data-shape=engram]").count()).toBe(1);

  const site = "<img src=x onerror=alert(1)>";
  const question = await dendrite.dispatchAndWait({ neuron: "planner", input: { site } });
  await expect.poll(() => page.locator(".wires > path").count(), PATIENT).toBe(5);
  await view("Execution");
  await texts(page.locator(".outcome")).toMatchObject(
    [/running/, /ms| s/, /failed/, /ms| s/, /ms| s/, /waiting/].map((one) => expect.stringMatching(one)),
  );
  await dendrite.answer(question, { granted: true });
  await texts(page.locator(".stage .strip .badge")).toEqual(["done"]);

  await view("Causes");
  await texts(page.locator("li[data-depth='2'] .badge")).toContain("PERMISSION_DECISION");
  await page.locator("li[data-depth='0'] a").click();
  await texts(page.getByRole("complementary")).toEqual([expect.stringContaining(site)]);

  await view("Record");
  await page.getByLabel("Filter").fill("STATION down");
  await texts(page.locator(".record-line .badge")).toEqual(["TOOL_RESULT"]);
  const [saved] = await Promise.all([
    page.waitForEvent("download"),
    page.getByRole("button", { name: "Save all" }).click(),
  ]);
  const file = await saved.path();
  expect(cosm(".", ["signal", "validate", file]).status).toBe(0);
  expect(cosm(".", ["prism", "--tail", "--file", file, "--type", "final"]).stdout).toMatch(
    /^\S+ \w{6} FINAL +pricer .*\n\S+ \w{6} FINAL +planner .*booked.*\n$/,
  );

  await view("Numbers");
  await texts(page.locator(".servers tbody tr")).toContainEqual(expect.stringMatching(/^\s*weather\s+1\s+1\s/));
  await page.getByRole("button", { name: "Pause" }).click();
  await texts(page.locator(".connection")).toEqual(["Paused, and still recording"]);
});

test("each line of a record that cannot be read is named, and a record with no Signal is an error", () => {
  const file = join(scratch(), "run.jsonl");
  writeFileSync(file, "oops\n{}\n");
  const { status, stderr } = cosm(".", ["prism", "--tail", "--file", file]);
  expect(stderr).toMatch(/Line 1: A Signal must be JSON\n.*Line 2: .* have a type\n.*There are no Signals/);
  expect(status).not.toBe(0);
});

test("it takes only its own secret, and no request from another site's page", async (context) => {
  const { url } = await (await prism(scratch(), (await testBroker()).url, "--port", "0")).next();
  const { origin, hash } = new URL(url);
  const authorization = `Bearer ${hash.replace("#token=", "")}`;
  const statuses = [{}, { authorization, origin: "https://other.invalid" }, { authorization }].map(
    async (headers) => (await fetch(`${origin}/api/prism/record`, { headers })).status,
  );
  expect(await Promise.all(statuses)).toEqual([401, 403, 200]);
  await (await openTab(context, origin)).getByText("Open the address that Prism printed").waitFor();
});

test("--tail shows a molecule's steps from the universe, and the bus beside them, until its reader leaves", async () => {
  const { seat, completed, read } = await newFleet();
  const { spec } = await read(await completed([shell("one", "true")]));
  const bus = await testBus((await testBroker()).url);
  const { child, next } = await prism(join(seat.root), bus.url, "--tail", "--trace", spec.trace_id);
  const events = [];
  while (events.at(-1) !== "molecule.completed") events.push((await next()).payload.snapshot.event);
  expect(events).toEqual(
    expect.arrayContaining(["molecule.tackled", "molecule.step_started", "molecule.step_recorded"]),
  );

  const plan = () =>
    bus.synapse.publish(subjectOf("test", "PLAN"), newSignal("PLAN", { steps: [] }, { traceId: spec.trace_id }));
  const timer = setInterval(plan, 50);
  onTestFinished(() => clearInterval(timer));
  expect((await next()).type).toBe("PLAN");
  child.stdout.destroy();
  expect(await once(child, "exit")).toEqual([0, null]);
});

test("--trace takes a revision's own id, even one that could be the end of a Signal's", async () => {
  const alice = await repository();
  await alice.edit("tax", taxOf(5), { lineage: { trace_id: "12345" } });
  const { next } = await prism(alice.root, (await testBroker()).url, "--tail", "--replay", "--trace", "12345");
  expect((await next()).payload.snapshot.event).toBe("revision.recorded");
});
