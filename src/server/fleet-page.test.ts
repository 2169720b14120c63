// The dashboard's fleet page, as built, in a real browser.
import type { Locator } from "playwright-core";
import { expect, onTestFinished, test } from "vitest";
import type { Move } from "../model/molecules/shapes.ts";
import { UNKNOWN_USAGE } from "../model/molecules/usage.ts";
import { sharedBrowser } from "../testing/browser.ts";
import { TAX } from "../testing/contract/harness.ts";
import { chainOf, ID, nucleated, recorded, stepOf, tackled } from "../testing/contract/moves.ts";
import { ADMIN_TOKEN, PATIENT, testServer } from "../testing/server.ts";
import { startLocalServer } from "./local-server.ts";

const openTab = sharedBrowser();
const textOf = (locator: Locator) => expect.poll(async () => (await locator.allInnerTexts()).join("\n"), PATIENT);

test("cosm serve follows a molecule from its claim to its citations", async (context) => {
  const hosted = await (await testServer()).seed();
  const { universe } = hosted;
  const append = (molecule: string, ...moves: Move[]) => universe.appendMoves({ agent: "ann", molecule, moves });
  const local = await startLocalServer(hosted, { agent: "ann", log: { level: "error", to: process.stderr } });
  onTestFinished(() => local.stop());
  const page = await openTab(context, local.url.replace("#", "?page=fleet#"));
  await page.getByText("No molecules yet").waitFor();

  await append(ID, nucleated(), tackled(1));
  await append("mol-0000000b", nucleated({ title: "<img src=x onerror=alert(1)>", needs: [ID] }));
  await universe.importMolecule({
    agent: "ann",
    events: chainOf([nucleated(), tackled(1, "old")], "ann", "mol-0000000c"),
  });
  const workers = page.getByRole("table", { name: "Workers" }).locator("tbody tr");
  await textOf(workers).toMatch(/old.*Silent.*mol-0000000a\/1.*Live.*\$0\.00/s);
  const pending = page.getByRole("region", { name: "Pending" });
  await textOf(pending).toContain("<img src=x");
  await pending.getByRole("list", { name: "Needs" }).getByRole("link", { name: "Lower the tax" }).click();

  const revision = await universe.revisionOf({ revision: "main" });
  const claims = [
    {
      id: "c1",
      text: "The tax is a tenth",
      citations: [{ kind: "symbol" as const, address: TAX, revision, version: "" }],
    },
    { id: "c2", text: "All is well", citations: [] },
  ];
  await append(ID, recorded(1, "one", { claims, usage: UNKNOWN_USAGE }));
  await textOf(page.getByRole("list", { name: "Steps" })).toMatch(/The tax is a tenth.*All is well\s+No source/s);
  await textOf(page.locator(".facts").last()).toMatch(/Cost\s+unknown.*Needed by\s+mol-0000000b/s);
  await textOf(page.getByRole("list", { name: "Events" })).toContain("ann recorded a step");
  const citations = page.getByRole("list", { name: "Citations" }).getByRole("link");
  expect(await citations.last().getAttribute("href")).toBe(`/?page=revisions&rev=${revision.slice(0, 12)}`);
  await citations.first().click();
  await textOf(page.locator(".panel")).toContain("def tax");
});

test("topocosm shows what a handed molecule would run, and where it is from only to that one's readers", async (context) => {
  const server = await testServer();
  const [{ universe }] = [await server.seed("sender", {}), await server.seed("shop", {})];
  await server.admin.run("sender", "link.add", { universe: "shop" });
  const moves = [nucleated({ steps: [stepOf("one", { command: ["rm", "\u202eold"] })] })];
  await universe.appendMoves({ agent: "ann", molecule: ID, moves });
  const { as } = await server.admin.run("sender", "fleet.hand", { molecule: ID, universe: "shop" });
  const { token } = await server.token({ name: "rob", grants: [{ universe: "shop", level: "read" }] });
  for (const [secret, from] of [
    [token, "a linked universe"],
    [ADMIN_TOKEN, "sender"],
  ]) {
    const page = await openTab(context, `${server.url}/shop?page=fleet&molecule=${as}#token=${secret}`);
    await textOf(page.locator("main")).toContain(`Handed here from ${from}.`);
    await textOf(page.locator("main")).toContain(String.raw`rm "\u{202e}old"`);
  }
});
