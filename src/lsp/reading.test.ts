import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { describe, expect, test, vi } from "vitest";
import * as lsp from "vscode-languageserver-protocol";
import { TextDocument } from "vscode-languageserver-textdocument";
import { checkout, withPlainGit } from "../testing/checkout.ts";
import { editorOn, eventually, uriOf } from "../testing/lsp-client.ts";
import { PRICES, refusal, repository, SHOP, taxOf } from "../testing/repository.ts";
import { Transactions } from "../universe/transactions.ts";

const PATH = "shop/prices.py";
const plain = (markdown?: string) => markdown?.replace(/\\(.)/g, "$1").replace(/\d\d:\d\d:\d\d|\b[\da-f]{8}\b/g, "…");
const onDisk = (uri: string, range: lsp.Range) =>
  TextDocument.create(uri, "", 0, new TextDecoder().decode(readFileSync(fileURLToPath(uri)))).getText(range);

type Client = Awaited<ReturnType<typeof editorOn>>;

async function callsAt({ connection }: Client, at: lsp.TextDocumentPositionParams) {
  const [item] = (await connection.sendRequest(lsp.CallHierarchyPrepareRequest.type, at)) ?? [];
  return {
    item,
    incoming: (await connection.sendRequest(lsp.CallHierarchyIncomingCallsRequest.type, { item })) ?? [],
    outgoing: (await connection.sendRequest(lsp.CallHierarchyOutgoingCallsRequest.type, { item })) ?? [],
  };
}

describe("lenses", () => {
  test("give callers, the holder and the last intent, and are refreshed when those change", async () => {
    const alice = await repository();
    const editor = await editorOn(alice.root);
    const prices = await editor.open(PATH);
    const first = expect.stringMatching(/^owner, just now: /);
    expect(await prices.lenses()).toEqual({
      tax: ["1 caller", first],
      discount: ["0 callers", first],
      Cart: ["1 user", first],
      total: ["1 caller", first],
      size: ["0 callers", first],
    });
    const { refreshes } = editor.heard;
    await alice.run("lease.acquire", { symbols: ["discount"], intent: "Take tax off\n\nIn detail." });
    await alice.edit("discount", "def discount(amount):\n    return tax(amount)\n");
    await eventually(() => editor.heard.refreshes).toBeGreaterThan(refreshes);
    await eventually(prices.lenses).toMatchObject({
      tax: ["2 callers", first],
      discount: ["Leased by alice: Take tax off", "0 callers", "alice, just now: Change discount"],
    });
  });

  test("stay on their symbols in unsaved text, and count it once it is saved", async () => {
    const prices = await (await editorOn((await repository()).root)).open(PATH);
    await prices.type("def tax", "def fresh():\n    return tax(1)\n\n\ndef tax");
    expect(await prices.lenses()).toMatchObject({ fresh: ["Callers", "Not recorded yet"], tax: { 0: "1 caller" } });
    await prices.save();
    expect(await prices.lenses()).toMatchObject({ fresh: ["0 callers", "Not recorded yet"], tax: { 0: "2 callers" } });
  });

  test("point at one word of a name that is not written out, and spare constants", async () => {
    const text = "const N: u8 = 1;\nstruct Pair;\nimpl Default for Pair {\n    fn default() -> Self { Pair }\n}\n";
    const library = await (await editorOn((await repository({ "lib.rs": text })).root)).open("lib.rs");
    expect(Object.keys(await library.lenses())).toEqual(["Pair", "default"]);
  });

  test("of a long file take two queries, and typing takes none", async () => {
    const text = Array.from({ length: 500 }, (_, at) => `def f${at}():\n    return f${at + 1}()\n\n\n`).join("");
    const long = await (await editorOn((await repository({ "long.py": text })).root)).open("long.py");
    const queries = vi.spyOn(Transactions.prototype, "query");
    expect(Object.keys(await long.lenses())).toHaveLength(500);
    await long.type("return f8()", "return f9()");
    expect((await long.lenses()).f499[0]).toBe("1 caller");
    expect(queries).toHaveBeenCalledTimes(2);
    queries.mockRestore();
  });
});

describe("hover", () => {
  test("describes a symbol at its name and at a use in another file, and no other word", async () => {
    const alice = await repository();
    await alice.edit("Cart.total", "    def total(self, items):\n        return 0\n", { lineage: { model: "m1" } });
    await alice.run("lease.acquire", { symbols: ["Cart"], intent: "Split it" });
    const editor = await editorOn(alice.root);
    const [prices, paying] = [await editor.open(PATH), await editor.open("shop/checkout.py")];
    const expected = [
      "shop/prices.py#Cart.total · 1 caller",
      "**Leased with Cart by alice until …: Split it**",
      "Changed by alice (m1) just now in …: Change Cart.total",
    ].join("\n\n");
    expect([plain(await prices.hover("total")), plain(await paying.hover("total"))]).toEqual([expected, expected]);
    expect([await paying.hover("return"), await paying.hover("items)\n")]).toEqual([undefined, undefined]);
  });

  test("keeps what others wrote as text", async () => {
    const alice = await repository();
    const intent = "[run](command:workbench.action.quit) <img src=x> ![a](https://example.test/a) `x`";
    await alice.as("[eve](command:x)").run("lease.acquire", { symbols: ["tax"], intent });
    const editor = await editorOn(alice.root);
    const prices = await editor.open(PATH);
    const hover = await prices.hover("tax");
    expect(plain(hover)).toContain(intent);
    expect(hover?.replace(/\\./g, "")).not.toMatch(/[[\]<>`:]/);
    const refused = await editor.run("cosm.lease", { uri: prices.uri, symbol: "tax" }).catch((error) => error.message);
    expect(refused).toContain("[run] (command:");
    expect(refused).not.toContain("](");
  });

  test("is plain text for an editor that takes no Markdown", async () => {
    const editor = await editorOn((await repository()).root, { capabilities: {} });
    expect(await (await editor.open(PATH)).hover("tax")).toMatch(/^shop\/prices\.py#tax · 1 caller\nChanged by owner/);
  });
});

test("looking does not count as having seen a version", async () => {
  const alice = await repository();
  await alice.as("dana").run("show", { symbol: "tax" });
  await alice.edit("tax", taxOf(5));
  const editor = await editorOn(alice.root);
  const prices = await editor.open(PATH);
  await Promise.all([prices.lenses(), prices.hover("tax"), callsAt(editor, prices.at("tax"))]);
  const { entries } = await editor.ask("cosm/history", { uri: prices.uri, symbol: "tax" });
  expect(entries[0].after && (await editor.ask("cosm/source", entries[0].after))).toBe(taxOf(5));
  await refusal(alice.as("dana").edit("tax", taxOf(7)), "stale");
});

describe("the call hierarchy", () => {
  test("goes both ways, with unsaved calls and code outside any symbol", async () => {
    const alice = await repository({ ...SHOP, "main.py": "from shop.prices import Cart\n\nCart().total([])\n" });
    const editor = await editorOn(alice.root);
    const prices = await editor.open(PATH);
    await prices.type("return sum(items) +", "discount(discount(1))\n        return sum(items) +");
    const { item, incoming, outgoing } = await callsAt(editor, prices.at("return sum"));
    expect([item.name, prices.textIn(item.selectionRange)]).toEqual(["Cart.total", "total"]);
    expect(
      incoming.map(({ from, fromRanges }) => [from.name, ...fromRanges.map((one) => onDisk(from.uri, one))]),
    ).toEqual([
      ["main.py", "total"],
      ["pay", "total"],
    ]);
    expect(outgoing.map(({ to, fromRanges }) => [to.name, ...fromRanges.map(prices.textIn)])).toEqual([
      ["discount", "discount", "discount"],
      ["tax", "tax"],
    ]);
    expect((await callsAt(editor, prices.at("tax(sum"))).item.name).toBe("tax");
    expect(alice.read(PATH)).toBe(PRICES);
  });

  test.each([
    ["LF", (text: string) => text],
    ["CRLF and a BOM", (text: string) => `\uFEFF${text.replaceAll("\n", "\r\n")}`],
    ["lone CR", (text: string) => text.replaceAll("\n", "\r")],
  ])("has UTF-16 positions with %s, under an awkward path", async (_, saved) => {
    const [library, user] = ["a b/100%25 #1/é.ts", "a b/100%25 #1/use.ts"];
    const alice = await repository({
      [library]: saved('/* 😀 */ export function 𝒻() {}\nexport class K {\n  #hid() { "😀"; 𝒻(); }\n}\n'),
      [user]: saved('import { 𝒻 } from "./é";\nexport const __proto__ = () => ["😀😀", 𝒻()];\n'),
    });
    const editor = await editorOn(alice.root);
    const { item, incoming } = await callsAt(editor, (await editor.open(user)).at("𝒻()"));
    expect([item.uri, onDisk(item.uri, item.selectionRange)]).toEqual([uriOf(alice.root, library), "𝒻"]);
    expect(
      incoming.map(({ from, fromRanges }) => [from.selectionRange, ...fromRanges].map((one) => onDisk(from.uri, one))),
    ).toEqual([
      ["__proto__", "𝒻"],
      ["#hid", "𝒻"],
    ]);
  });
});

test("workspace symbols come from every folder, unsaved ones too", async () => {
  const [shop, other] = [await repository(), await repository({ "sum.go": "package sum\n\nfunc GrandTotal() {}\n" })];
  const editor = await editorOn([shop.root, other.root]);
  const prices = await editor.open(PATH);
  await prices.type("def discount", "def subtotal");
  const search = async (query: string) =>
    (await editor.connection.sendRequest(lsp.WorkspaceSymbolRequest.type, { query })) as lsp.SymbolInformation[];
  const found = (await search("total")).map(({ name, location: { uri, range } }) => [
    name,
    uri === prices.uri ? prices.textIn(range) : onDisk(uri, range),
  ]);
  expect(found).toEqual([
    ["Cart.total", "total"],
    ["subtotal", "subtotal"],
    ["GrandTotal", "GrandTotal"],
  ]);
  expect([await search(""), await search("+ (")]).toEqual([[], []]);
});

describe("history", () => {
  withPlainGit();

  async function storyOf(editor: Client, uri: string, symbol?: string) {
    const { entries } = await editor.ask("cosm/history", { uri, symbol });
    return Promise.all(
      entries.map(async ({ agent, before, after }) => [
        agent,
        before && (await editor.ask("cosm/source", before)),
        after && (await editor.ask("cosm/source", after)),
      ]),
    );
  }

  test("follows a symbol through a rename and a move, with its text on both sides of each", async () => {
    const alice = await repository();
    await alice.edit("tax", taxOf(5));
    await alice.as("bob").run("rename", { symbol: "tax", name: "vat", intent: "Rename" });
    await alice.as("carol").run("move", { symbol: "vat", path: "shop/vat.py", intent: "Move" });
    const vat = taxOf(5).replace("tax", "vat");
    expect(await storyOf(await editorOn(alice.root), uriOf(alice.root, "shop/vat.py"), "vat")).toEqual([
      ["carol", vat, vat],
      ["bob", taxOf(5), vat],
      ["alice", taxOf(10), taxOf(5)],
      ["owner", undefined, taxOf(10)],
    ]);
  });

  test("of a file in a git checkout stops at the commits that are not imported", async () => {
    const alice = await checkout();
    alice.write({ "README.md": "Second\n" });
    alice.gitCommit();
    const story = await storyOf(await editorOn(alice.root), uriOf(alice.root, "README.md"));
    expect(story[0].slice(1)).toEqual([SHOP["README.md"], "Second\n"]);
    const unknown = { uri: uriOf(alice.root, "README.md"), revision: "f".repeat(64), address: "README.md" };
    expect(await (await editorOn(alice.root)).ask("cosm/source", unknown)).toBe("");
  });
});
