import { describe, expect, test } from "vitest";
import { CodeActionTriggerKind } from "vscode-languageserver-protocol";
import { editorOn, eventually } from "../testing/lsp-client.ts";
import { member, PRICES, refusal, repository, type Seat, SHOP, taxOf } from "../testing/repository.ts";

const PATH = "shop/prices.py";
const warning = (name: string, at = name) => `${at}: You are changing ${name}, which alice holds until TIME: Rework`;
const held = async (seat: Seat) => (await seat.universe.listLeases()).map((one) => `${one.agent_id} ${one.address}`);

async function whileAliceHolds(symbols: string[], files: Record<string, string> = SHOP, path = PATH) {
  const alice = await repository(files);
  await alice.run("lease.acquire", { symbols, ttl: 600, intent: "Rework" });
  const editor = await editorOn(alice.root);
  return { alice, editor, buffer: await editor.open(path) };
}

// That no warning comes is shown by typing in `size` as well, whose warning must then be the only one.
describe("the warning", () => {
  test("names the holder, the intent and the expiry, and goes with the change or the lease", async () => {
    const { alice, buffer } = await whileAliceHolds(["tax"]);
    await buffer.type("// 10", "// 11");
    await eventually(buffer.warnings).toEqual([warning("tax")]);
    await buffer.type("// 11", "// 10");
    await eventually(buffer.warnings).toEqual([]);
    await buffer.type("// 10", "// 12");
    await eventually(buffer.warnings).toEqual([warning("tax")]);
    await alice.run("lease.release");
    await eventually(buffer.warnings).toEqual([]);
  });

  test("comes when the lease is taken after the typing, and goes when it expires", async () => {
    const { alice, buffer } = await whileAliceHolds(["discount"]);
    await buffer.type("// 10", "// 11");
    await alice.run("lease.acquire", { symbols: ["tax"], intent: "Rework" });
    await eventually(buffer.warnings).toEqual([warning("tax")]);
    await alice.run("lease.renew", { symbols: ["tax"], ttl: 0.05 });
    await eventually(buffer.warnings).toEqual([]);
  });

  test("is not for layout, a neighbour, a new symbol, or the person's own lease", async () => {
    const { alice, buffer } = await whileAliceHolds(["tax", "size"]);
    await alice.as("dana").run("lease.acquire", { symbols: ["discount"] });
    await buffer.type("amount // 10", "amount  //  10");
    await buffer.type("return 0", "return 1\n\n\ndef fresh():\n    pass");
    await buffer.type("sum(items) +", "1 +");
    await buffer.type("len(items)", "0");
    await eventually(buffer.warnings).toEqual([warning("Cart.size", "size")]);
  });

  test("is not for the holder's own writes, whether or not the editor has reloaded them", async () => {
    const { alice, buffer } = await whileAliceHolds(["tax", "discount", "size"]);
    alice.type(PATH, "// 10", "// 5");
    await buffer.reload();
    alice.type(PATH, "return 0", "return 2");
    await buffer.reload();
    await buffer.type("len(items)", "0");
    await eventually(buffer.warnings).toEqual([warning("Cart.size", "size")]);
  });

  test("is not for a symbol that its holder changed under an unsaved buffer", async () => {
    const { alice, buffer } = await whileAliceHolds(["tax", "size"]);
    await alice.edit("tax", taxOf(5));
    await buffer.type("len(items)", "0");
    await eventually(buffer.warnings).toEqual([warning("Cart.size", "size")]);
  });

  test("outlasts a save, until the change is taken back", async () => {
    const { buffer } = await whileAliceHolds(["tax", "size"]);
    await buffer.type("// 10", "// 11");
    await buffer.save();
    await buffer.type("len(items)", "0");
    await eventually(buffer.warnings).toEqual([warning("tax"), warning("Cart.size", "size")]);
    await buffer.type("// 11", "// 10");
    await buffer.save();
    await eventually(buffer.warnings).toEqual([warning("Cart.size", "size")]);
    await buffer.close();
    await eventually(buffer.warnings).toEqual([]);
  });

  test("outlasts a save that the editor is slow to report", async () => {
    const { alice, buffer } = await whileAliceHolds(["tax"]);
    await buffer.type("// 10", "// 11");
    await eventually(buffer.warnings).toEqual([warning("tax")]);
    await buffer.save(async () => {
      await alice.run("lease.release");
      await eventually(buffer.warnings).toEqual([]);
    });
    await alice.run("lease.acquire", { symbols: ["tax"], intent: "Rework" });
    await eventually(buffer.warnings).toEqual([warning("tax")]);
  });

  test("is not for what the person recorded before the lease was taken", async () => {
    const { alice, buffer } = await whileAliceHolds(["size"]);
    await buffer.type("// 10", "// 11");
    await buffer.save();
    await alice.as("dana").commit();
    await alice.run("lease.acquire", { symbols: ["tax"] });
    await eventually(async () => (await buffer.lenses()).tax[0]).toBe("Leased by alice");
    await buffer.type("len(items)", "0");
    await eventually(buffer.warnings).toEqual([warning("Cart.size", "size")]);
  });

  test.each([
    ["a member of a held class", "Cart", PATH, "len(items)", "0", warning("Cart")],
    ["a renamed symbol", "discount", PATH, "discount", "rebate", warning("discount", "def rebate(amount):")],
    ["a held file", PATH, PATH, "return 0", "return 1", warning(PATH, "return 1")],
    ["a file with no symbols", "README.md", "README.md", "Prices.", "Costs.", warning("README.md", "Costs.")],
  ])("covers %s", async (_, leased, path, from, to, expected) => {
    const { buffer } = await whileAliceHolds([leased], SHOP, path);
    await buffer.type(from, to);
    await eventually(buffer.warnings).toEqual([expected]);
  });

  test.each([
    ["a.ts", "function one() {\n  return 1;\n}\n\nfunction two() {\n  return 2;\n}\n", "if (x) {"],
    ["a.ts", "function one() {\n  return 1;\n}\n\nfunction two() {\n  return 2;\n}\n", "return `"],
    ["a.go", "package a\n\nfunc one() int {\n\treturn 1\n}\n\nfunc two() int {\n\treturn 2\n}\n", "if x {"],
    ["a.py", "def one():\n    return 1\n\n\ndef two():\n    return 2\n", "return f("],
  ])("stays with the half-typed symbol in %s", async (path, text, typed) => {
    const { buffer } = await whileAliceHolds(["one", "two"], { [path]: text }, path);
    await buffer.type("return 1", typed);
    await eventually(buffer.warnings).toEqual([expect.stringContaining("You are changing one,")]);
  });

  test("is the same with CRLF and a BOM", async () => {
    const { buffer } = await whileAliceHolds(["tax", "size"], { [PATH]: `\uFEFF${PRICES.replaceAll("\n", "\r\n")}` });
    await buffer.type("len(items)", "0");
    await eventually(buffer.warnings).toEqual([warning("Cart.size", "size")]);
  });
});

describe("a person's lease", () => {
  test("is offered for what is free, stops agents, and is released by its action", async () => {
    const { alice, editor, buffer } = await whileAliceHolds(["tax"]);
    const titlesAt = async (piece: string, only?: string[]) =>
      (await buffer.actions(piece, only)).map(({ title }) => title);
    const choose = async (piece: string) => {
      const [{ command }] = await buffer.actions(piece);
      await editor.run(`${command?.command}`, ...(command?.arguments ?? []));
    };
    expect([await titlesAt("// 10"), await titlesAt("len(", ["quickfix"])]).toEqual([[], []]);
    expect(await titlesAt("len(", ["source"])).toEqual(["Lease Cart.size", "Lease Cart"]);
    expect(await buffer.actions("len(", ["source"], CodeActionTriggerKind.Automatic)).toEqual([]);
    await choose("len(");
    expect((await refusal(alice.run("remove", { symbol: "size", intent: "Drop" }), "leased")).hint).toContain(
      "Editing by hand",
    );
    expect((await buffer.lenses()).size[0]).toBe("Leased by you: Editing by hand (release)");
    expect(await titlesAt("len(")).toEqual(["Release Cart.size", "Lease Cart"]);
    await choose("len(");
    expect([await held(alice), editor.heard.messages]).toEqual([[`alice ${PATH}#tax`], []]);
  });

  test("is refused with the holder, and tells of leases on what depends on it", async () => {
    const { editor, buffer } = await whileAliceHolds(["total"]);
    await expect(editor.run("cosm.lease", { uri: buffer.uri, symbol: "Cart" })).rejects.toMatchObject({
      message: expect.stringMatching(/^alice holds Cart\.total until [\d:]{8}: Rework\. /),
      data: { code: "leased" },
    });
    await editor.run("cosm.lease", { uri: buffer.uri, position: buffer.at("// 10").position });
    await eventually(() => editor.heard.messages).toEqual([
      `You hold ${PATH}#tax, but alice holds ${PATH}#Cart.total, which depends on it.`,
    ]);
  });

  test("can be on an unsaved symbol, and is released from anywhere inside it", async () => {
    const { alice, editor, buffer } = await whileAliceHolds(["tax"]);
    await buffer.type("class Cart", "class Bag:\n    def empty(self):\n        pass\n\n\nclass Cart");
    await editor.run("cosm.lease", { uri: buffer.uri, symbol: "Bag" });
    expect(await held(alice)).toContain(`dana ${PATH}#Bag`);
    await editor.run("cosm.release", { uri: buffer.uri, position: buffer.at("pass").position });
    expect(await held(alice)).toEqual([`alice ${PATH}#tax`]);
  });

  test("is renewed through a rename, unlike one from a shell, and its loss is told", async () => {
    const alice = await repository();
    await alice.as("dana").run("lease.acquire", { symbols: ["size"], ttl: 600 });
    await alice.universe.configure({ agent: "alice", requestId: "1", settings: { "limits.lease_seconds": 6 } });
    const editor = await editorOn(alice.root);
    await editor.run("cosm.lease", { uri: (await editor.open(PATH)).uri, symbol: "discount", intent: "Mine" });
    await alice.as("dana").run("rename", { symbol: "discount", name: "rebate", intent: "Rename" });
    const [fromShell, taken] = await alice.universe.listLeases();
    await eventually(async () => (await alice.universe.listLeases())[1].expires_at > taken.expires_at).toBe(true);
    await alice.run("lease.break", { symbols: ["rebate"] });
    await eventually(() => editor.heard.messages).toEqual([`Your lease on ${PATH}#rebate has ended.`]);
    expect(await alice.universe.listLeases()).toEqual([fromShell]);
  });

  test.each(["quit", "crash"] as const)("is freed on a %s, unlike one from a shell", async (how) => {
    const alice = await repository();
    await alice.as("dana").run("lease.acquire", { symbols: ["size"], ttl: 600 });
    const editor = await editorOn(alice.root);
    await editor.run("cosm.lease", { uri: (await editor.open(PATH)).uri, symbol: "tax" });
    await editor[how]();
    expect([await editor.ended, await held(alice)]).toEqual([how === "quit", [`dana ${PATH}#Cart.size`]]);
  });
});

test("the view has each agent's leases and unlanded branches, and marks move with typing", async () => {
  const { alice, editor, buffer } = await whileAliceHolds(["tax", "README.md"]);
  const bob = await member(alice, "bob");
  await bob.run("add", { path: PATH, source: "def fresh():\n    pass\n", intent: "Add" });
  const { changes } = editor.heard;
  await bob.run("lease.acquire", { symbols: ["fresh"] });
  await editor.run("cosm.lease", { uri: buffer.uri, symbol: "Cart.size" });
  await eventually(() => editor.heard.changes).toBeGreaterThan(changes);
  await buffer.type("def tax", "import os\n\n\ndef tax");
  const [{ agents, ...workspace }] = await editor.ask("cosm/agents", {});
  expect(workspace).toMatchObject({ universe: "shop", you: "dana" });
  expect(agents).toMatchObject([
    { agent: "dana", isYou: true, leases: [{ name: "Cart.size", isYours: true }] },
    { agent: "alice", leases: [{ name: "tax", location: { range: { start: { line: 3 } } } }, { name: "README.md" }] },
    { agent: "bob", leases: [{ name: "fresh" }], branches: [{ branch: "bob", ahead: 1 }] },
  ]);
  expect(agents[2].leases[0].location).toBeUndefined();
  const marks = await editor.ask("cosm/marks", { uri: buffer.uri });
  expect(marks.map(({ range, lease }) => [lease.agent, buffer.textIn(range)])).toEqual([
    ["alice", taxOf(10).trimEnd()],
    ["dana", "    def size(self, items):\n        return len(items)"],
  ]);
});
