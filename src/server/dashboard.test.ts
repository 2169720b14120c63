// The built dashboard in a real browser, against a real server. Each test has a universe of its own.
import { randomUUID } from "node:crypto";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Locator, Page } from "playwright-core";
import { beforeAll, expect, type TestContext, test } from "vitest";
import { sharedBrowser } from "../testing/browser.ts";
import { type Files, refusal, taxOf } from "../testing/repository.ts";
import { ADMIN_TOKEN, type TestServer, testServer } from "../testing/server.ts";
import { startLocalServer } from "./local-server.ts";

const openTab = sharedBrowser();
let server: TestServer;

beforeAll(async () => {
  const data = mkdtempSync(join(tmpdir(), "cosm-test-"));
  server = await testServer({ data }, () => {});
  return async () => {
    await server.stop();
    rmSync(data, { recursive: true });
  };
});

async function seeded(name: string, files?: Files) {
  const hosted = await server.seed(name, files);
  const as =
    (agent: string) =>
    <Name extends Parameters<TestServer["admin"]["run"]>[1]>(operation: Name, input: object = {}) =>
      server.admin.run(name, operation, input as never, { agent });
  /** Records a new `tax` on bob's branch. */
  const onBranch = (divisor: number) =>
    hosted.universe.write({
      agent: "bob",
      requestId: randomUUID(),
      at: { branch: "cheaper" },
      operation: "edit",
      intent: `Divide by ${divisor}`,
      action: { type: "edit", edits: [{ op: "edit", symbol: "tax", source: taxOf(divisor) }] },
    });
  async function propose(words = { title: "Lower the tax" }) {
    await hosted.universe.createBranch({ agent: "bob", requestId: randomUUID(), name: "cheaper", parent: "main" });
    await onBranch(20);
    await as("bob")("proposal.create", { branch: "cheaper", ...words });
  }
  const open = (context: TestContext, query = "", token = ADMIN_TOKEN) =>
    openTab(context, `${server.url}/${name}${query}#token=${token}`);
  return { hosted, as, onBranch, propose, open };
}

const eventually = <Value>(read: () => Promise<Value>) => expect.poll(read, { timeout: 30_000 });
const textOf = (locator: Locator) => eventually(async () => (await locator.allTextContents()).join("\n"));
const button = (page: Page, name: string) => page.getByRole("button", { name, exact: true });
const follow = (page: Page, name: string) => page.getByRole("link", { name }).first().click();
const node = (page: Page, id: string) => page.locator(`.node[data-id="${id}"]`);

/** Each node that is lit, after its distance from the chosen symbol. */
const lit = (page: Page) =>
  eventually(async () => {
    const nodes = await page.locator(".node[data-depth]").all();
    const described = nodes.map(
      async (one) => `${await one.getAttribute("data-depth")} ${await one.getAttribute("data-id")}`,
    );
    return (await Promise.all(described)).sort();
  });

test("the page and its files need no token, and nothing else is served as a file", async () => {
  const page = await fetch(`${server.url}/no/such`);
  const html = await page.text();
  expect(page.headers.get("cache-control")).toBe("no-store");
  for (const path of ["/", "/name", "/name/"]) expect(await (await fetch(server.url + path)).text()).toBe(html);
  const script = await fetch(server.url + /src="(.+?)"/.exec(html)?.[1]);
  expect(Object.fromEntries(script.headers)).toMatchObject({
    "content-type": expect.stringContaining("javascript"),
    "content-encoding": "gzip",
    "cache-control": expect.stringContaining("immutable"),
  });
  for (const path of ["/assets/gone.js", "/assets/..%2Findex.html", "/api/slip", "/a/b/c"])
    expect((await fetch(server.url + path)).status, path).toBe(404);
});

test("a shared link survives signing in, and a reader is offered nothing to change", async (context) => {
  const { as, propose } = await seeded("acme/shop");
  await Promise.all([propose(), server.seed("private"), as("ann")("lease.acquire", { symbols: ["pay"], ttl: 600 })]);
  const reader = await server.token({ name: "rita", grants: [{ universe: "acme/*", level: "read" }] });
  const link = `${server.url}/acme/shop?page=proposals&proposal=1`;
  const page = await openTab(context, link);
  const signIn = async (token: string) => {
    await page.getByLabel("Token").fill(token);
    await page.keyboard.press("Enter");
  };
  await signIn("wröng ☃");
  await textOf(page.getByRole("alert")).toContain("does not know this token");
  await signIn(reader.token);
  await textOf(page.getByRole("article", { name: "shop/prices.py#tax" })).toContain("amount // 20");
  expect(page.url()).toBe(link);
  await page.getByText("Your token may only read").waitFor();
  expect(await page.locator("main").getByRole("button").count()).toBe(0);
  await follow(page, "Live");
  await textOf(page.getByRole("list", { name: "Leases" })).toContain("pay");
  expect(await page.getByRole("button", { name: "Break" }).count()).toBe(0);

  await follow(page, "all universes");
  await textOf(page.locator(".universe h2")).toBe("acme/shop");
  await page.goBack();
  await server.admin.send("DELETE", `/api/tokens/${reader.id}`);
  await textOf(page.getByRole("alert")).toContain("revoked");
  expect(await page.content()).not.toContain("prices.py");
});

test("leases come and go live, nothing is missed across a drop, and an admin breaks just one", async (context) => {
  const { as } = await seeded("live");
  const first = await testServer({ depot: server.depot });
  const page = await openTab(context, `${first.url}/live#token=${ADMIN_TOKEN}`);
  const [leases, feed] = ["Leases", "Activity"].map((name) => page.getByRole("list", { name }));
  await page.getByText("Nobody holds a lease").waitFor();
  expect(page.url()).toBe(`${first.url}/live`);
  await as("ann")("lease.acquire", { symbols: ["tax"], ttl: 600, intent: "Round it" });
  await textOf(leases).toMatch(/ann.*tax.*Round it(10:00|9:\d\d)/);
  await page.locator('.node[data-leased][data-id="shop/prices.py"]').waitFor();

  await first.stop();
  await page.getByText("Reconnecting").waitFor();
  await as("ann")("lease.acquire", { symbols: ["pay"], ttl: 600, intent: "While away" });
  await testServer({ depot: server.depot, port: Number(new URL(first.url).port) });
  await textOf(feed.locator("code")).toBe("pay\ntax\nmain");

  await button(page, "Break the lease on shop/prices.py#tax").click();
  await button(page, "Break the lease").click();
  await textOf(feed).toContain("broke the lease on tax");
  await textOf(leases.locator("code")).toBe("pay");
  expect((await as("ann")("lease.list")).leases).toMatchObject([{ address: "shop/checkout.py#pay" }]);
});

test("the graph goes from folders to a symbol's blast radius, code and lineage, and back", async (context) => {
  const { as, open } = await seeded("graph");
  const lineage = { prompt: "Make it dearer", model: "large", tokens: 1200, cost_usd: 0.25 };
  await as("admin")("show", { symbol: "tax" });
  await as("ann")("edit", { symbol: "tax", source: taxOf(5), intent: "Raise the tax", lineage });
  const page = await open(context, "?page=graph");
  const panel = page.getByRole("complementary");
  await node(page, "shop/prices.py").click();
  await node(page, "shop/prices.py#tax").click();
  const radius = ["0 shop/prices.py#tax", "1 shop/prices.py#Cart.total", "2 shop/checkout.py"];
  await lit(page).toEqual(radius);
  await textOf(panel).toContain("amount // 5");
  // Had the page counted as a reading, this edit would silently replace ann's.
  await refusal(as("admin")("edit", { symbol: "tax", source: taxOf(7), intent: "Blind" }), "stale");

  await panel.getByRole("link", { name: "Blast radius" }).click();
  await textOf(panel.locator(".list code")).toBe("Cart.total\npay");
  await follow(page, "Callers");
  await textOf(panel).toContain("tax(sum(items))");
  await follow(page, "History");
  await textOf(panel.locator(".code-line[data-tone]")).toBe("    return amount // 10\n    return amount // 5");
  await textOf(panel).toMatch(/Make it dearer.*large.*1,200.*\$0\.25/);

  await page.getByRole("navigation", { name: "Place in the graph" }).getByText("shop").click();
  await lit(page).toEqual(["0 shop/prices.py", "2 shop/checkout.py"]);
  await page.goBack();
  await page.reload();
  await lit(page).toEqual(radius);
  await textOf(panel).toContain("Make it dearer");

  await page.getByRole("navigation", { name: "Pages" }).getByText("Cost").click();
  await textOf(page.getByRole("row", { name: "ann" })).toContain("1.2K$0.25");
  await textOf(page.getByRole("row", { name: "founder" })).toContain("unknownunknown");
  await follow(page, "large");
  await follow(page, "Raise the tax");
  await textOf(page.getByRole("article")).toContain("amount // 5");
});

test("a blast radius leads into a linked universe", async (context) => {
  const { open } = await seeded("money", {
    "go.mod": "module example.com/money\n",
    "tax.go": "package money\n\nfunc Tax() int { return 1 }\n",
  });
  const { as } = await seeded("other/till", {
    "go.mod": "module example.com/till\n\nrequire example.com/money v1.0.0\n",
    "till.go": 'package till\n\nimport "example.com/money"\n\nfunc Total() int { return money.Tax() }\n',
  });
  await as("ann")("link.add", { universe: "money" });
  const page = await open(context, "?page=graph&view=symbol&symbol=Tax&tab=radius");
  await follow(page, "Total");
  await textOf(page.locator(".code-line")).toBe("func Total() int { return money.Tax() }");
  expect(new URL(page.url()).pathname).toBe("/other/till");
});

test("a review covers only what was read, and an approved proposal lands on a protected trunk", async (context) => {
  const { as, onBranch, open, propose } = await seeded("review");
  await propose();
  await as("admin")("config", { key: "trunk.protected", value: "true" });
  const page = await open(context, "?page=proposals");
  await follow(page, "Lower the tax");
  const change = page.getByRole("article");
  await button(page, "Add a comment on shop/prices.py#tax").click();
  const asked: string[] = [];
  page.on("request", (request) => asked.push(request.url().replace(/.*\//, "")));
  await change.getByRole("textbox").fill("Why twenty?");
  await change.getByRole("button", { name: "Comment", exact: true }).click();
  await textOf(change.locator(".note")).toContain("Why twenty?");
  await page.getByLabel("Comment", { exact: true }).fill("Too low");
  await button(page, "Request changes").click();
  await textOf(page.locator(".note")).toContain("Changes requested");
  await button(page, "Land on main").click();
  await button(page, "Land").click();
  await textOf(page.getByRole("dialog").getByRole("alert")).toMatch(/protected|approv/);
  await page.keyboard.press("Escape");
  expect(asked).toContain("proposal.view");
  expect(asked).not.toContain("proposal.diff");

  await onBranch(15);
  await textOf(change).toContain("amount // 15");
  await button(page, "Approve").click();
  await page.getByRole("alert").waitFor();
  expect((await as("bob")("proposal.view", { proposal: 1 })).approved_by).toEqual([]);
  await button(page, "I have read it").click();
  await button(page, "Approve").click();
  await textOf(page.locator(".note")).toContain("Approved");
  await button(page, "Land on main").click();
  await button(page, "Land").click();
  await page.getByText("landed as").waitFor();
  expect((await as("bob")("show", { symbol: "tax" })).source).toContain("// 15");
});

test("a proposal that is landed on a verified trunk shows its place in the queue", async (context) => {
  const { as, open, propose } = await seeded("queued");
  await propose();
  await as("admin")("config", { key: "trunk.verified", value: "true" });
  const page = await open(context, "?page=proposals&proposal=1");
  await button(page, "Land on main").click();
  await button(page, "Land").click();
  await textOf(page.getByText("It is in the landing queue")).toContain("with ticket 1. No verifier is running.");
  expect(await button(page, "Land on main").count()).toBe(0);
});

test("markup in names, code and intents is shown as text", async (context) => {
  const markup = "<img src=x onerror=alert(1)>";
  const path = `<b>a&b #1 %2F/${markup}.test.ts`;
  const { as, open } = await seeded("markup", {
    [path]: `import { test } from "vitest";\r\nexport function constructor() {\r\n  return "${markup}\u202e";\r\n}\r\ntest("${markup}", () => constructor());\r\n`,
    "__proto__/toString.py": "def __proto__():\n    return 1\n",
  });
  const symbol = `${path}#constructor`;
  await as(markup)("edit", {
    symbol,
    replace: "return",
    with: "return /* </code> */",
    intent: markup,
    lineage: { model: markup, prompt: markup, cost_usd: 1 },
  });
  await as(markup)("lease.acquire", { symbols: [symbol], ttl: 600, intent: markup });
  const page = await open(context);
  const shows = async (locator: Locator, text = markup) => {
    await textOf(locator).toContain(text);
    expect(await page.locator('img[src="x"], b').count()).toBe(0);
  };
  await shows(page.getByRole("list", { name: "Leases" }));
  await shows(page.getByRole("list", { name: "Activity" }));
  await shows(page.locator(".node"), "__proto__/");
  await page.getByRole("list", { name: "Leases" }).getByRole("link").click();
  await shows(page.locator(".code-line"), `return /* </code> */ "${markup}U+202E";`);
  expect(await page.locator(".code-line").count()).toBe(3);
  await page.locator('.node[data-depth="1"]').click();
  await shows(page.getByRole("complementary").getByRole("heading"));
  for (const name of ["Revisions", "Cost"]) {
    await follow(page, name);
    await shows(page.locator(".page"));
  }
});

test("cosm serve opens on its universe, which is searched by keyboard, on a phone, in either theme", async (context) => {
  const { hosted } = await seeded("local");
  const log = { level: "error", to: process.stderr } as const;
  const local = await startLocalServer({ ...hosted, name: "api & more" }, { agent: "me", log });
  context.onTestFinished(local.stop);
  const page = await openTab(context, local.url, { colorScheme: "dark", viewport: { width: 375, height: 700 } });
  await page.getByText("Nobody holds a lease").waitFor();
  expect(page.url()).not.toContain("token");
  expect(await page.evaluate("[...document.querySelectorAll('html, main')].map((one) => one.scrollWidth)")).toEqual([
    375, 375,
  ]);

  const heading = page.getByRole("complementary").getByRole("heading", { level: 2 });
  await page.keyboard.press("/");
  await page.keyboard.type("discount\n");
  await textOf(heading).toBe("discount");
  await page.keyboard.press("Control+k");
  await page.keyboard.insertText("items");
  const second = await page.getByRole("option").nth(1).locator("strong").innerText();
  await page.keyboard.press("ArrowDown");
  await page.keyboard.press("Enter");
  await textOf(heading).toBe(second);

  const background = () => page.evaluate("getComputedStyle(document.body).backgroundColor");
  const dark = await background();
  await page.getByRole("button", { name: "Switch to light" }).click();
  await page.goto(new URL("/?page=graph&view=symbol&symbol=gone&depth=x", local.url).href);
  await page.getByText("No symbol named gone").waitFor();
  expect(await background()).not.toBe(dark);
});
