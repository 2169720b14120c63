import { expect, test, vi } from "vitest";
import { agentName } from "../operations/agent-name.ts";
import { editorOn, eventually } from "../testing/lsp-client.ts";
import { pushed, serving, useToken } from "../testing/remote.ts";
import { repository, taxOf } from "../testing/repository.ts";

const PATH = "shop/prices.py";

test("on a server, a person who gives no name is known by their token's", async () => {
  const { alice, clone, tokenOf } = await pushed();
  await alice.edit("tax", taxOf(5));
  await alice.run("lease.acquire", { symbols: ["tax"], ttl: 600, intent: "Rework" });
  useToken(await tokenOf("erin"));
  vi.stubEnv("COSM_AGENT", "");
  const editor = await editorOn((await clone("erin")).root, {}, agentName());
  const prices = await editor.open(PATH);
  await editor.run("cosm.lease", { uri: prices.uri, symbol: "discount", intent: "Mine" });
  await prices.type("return 0", "return tax(1)");
  await prices.type("// 5", "// 6");
  await eventually(prices.warnings).toEqual([expect.stringContaining("tax, which alice holds")]);
  expect(await prices.lenses()).toMatchObject({
    tax: ["Leased by alice: Rework", "1 caller", "alice, just now: Change tax"],
    discount: { 0: "Leased by you: Mine (release)" },
  });
  expect(await editor.ask("cosm/callers", { uri: prices.uri, symbol: "tax" })).toHaveLength(2);
  const [{ before }] = (await editor.ask("cosm/history", { uri: prices.uri, symbol: "tax" })).entries;
  expect(before && (await editor.ask("cosm/source", before))).toBe(taxOf(10));
  await editor.quit();
  expect(await alice.universe.listLeases()).toMatchObject([{ agent_id: "alice" }]);
});

test("an open editor follows its universe to a server", async () => {
  const [{ url, clone }, alice] = [await serving(), await repository()];
  const editor = await editorOn(alice.root);
  await editor.run("cosm.lease", { uri: (await editor.open(PATH)).uri, symbol: "discount" });
  await alice.run("push", { url });
  await (await clone("bob")).run("lease.acquire", { symbols: ["tax"], ttl: 600 });
  await eventually(editor.leases).toEqual(["bob tax"]);
});
