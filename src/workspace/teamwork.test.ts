import { existsSync, realpathSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { initUniverse } from "../index.ts";
import { member, PRICES, refusal, repository, SHOP, scratch, seatAt, taxOf } from "../testing/repository.ts";

const FILE = "shop/prices.py";
const CALLER = { "shop/report.py": "from .prices import discount\n\n\ndef rebate():\n    return discount(50)\n" };

async function team(files?: Record<string, string>) {
  const trunk = (await repository(files)).as("owner");
  return { trunk, alice: await member(trunk, "alice"), bob: await member(trunk, "bob") };
}

describe("workspaces", () => {
  test("each sees its own view, and takes in others' work only on sync", async () => {
    const { trunk, alice, bob } = await team();
    alice.write(CALLER);
    await alice.commit();
    const callers = async (seat: typeof bob) => (await seat.run("impact", { symbol: "discount" })).impact.length;
    expect([await callers(alice), await callers(bob), await callers(trunk)]).toEqual([1, 0, 0]);
    await alice.run("land");
    expect([await callers(bob), await callers(trunk)]).toEqual([0, 1]);
    await bob.run("sync");
    expect(await callers(bob)).toBe(1);
  });

  test.skipIf(process.platform === "win32")(
    "a new one gets ignored files, its own packages, and the set-up command",
    async () => {
      const trunk = await repository({
        ".gitignore": "node_modules/\n.env\nout/\nready\n",
        "packages/ui/index.js": "",
      });
      trunk.write({
        ".venv/.gitignore": "*\n",
        ".venv/bin/python": "",
        ".env": "A=1\n",
        "node_modules/left/index.js": "",
        "node_modules/@our/.keep": "",
        "out/big": "",
      });
      symlinkSync("../../packages/ui", join(trunk.root, "node_modules/@our/ui"));
      await trunk.run("config", { key: "workspace.setup", value: 'echo "$COSM_WORKSPACE" > ready' });
      const bob = await member(trunk, "bob");
      expect([bob.read(".env"), bob.read("ready"), existsSync(join(bob.root, "out"))]).toEqual([
        "A=1\n",
        "bob\n",
        false,
      ]);
      expect(realpathSync(join(bob.root, "node_modules/left"))).toBe(join(trunk.root, "node_modules/left"));
      expect(realpathSync(join(bob.root, "node_modules/@our/ui"))).toBe(join(bob.root, "packages/ui"));
      expect(await bob.changes()).toEqual([]);
      expect(bob.read(".venv/bin/python")).toBe("");
      bob.write({ ".env": "A=2\n" });
      expect((await refusal(trunk.run("workspace.remove", { name: "bob" }), "unrecorded")).details.paths).toEqual([
        ".env",
      ]);
      bob.write({ ".env": "A=1\n" });
      expect((await trunk.run("workspace.remove", { name: "bob" })).ignored).toEqual(["ready"]);
      expect(trunk.read("node_modules/left/index.js")).toBe("");
    },
  );

  test("removing one refuses to drop unrecorded or unlanded work", async () => {
    const { trunk, alice } = await team();
    const remove = (force = false) => trunk.run("workspace.remove", { name: "alice", force });
    alice.type(FILE, "// 10", "// 5");
    await refusal(remove(), "unrecorded");
    await alice.commit();
    await refusal(remove(), "unlanded");
    await refusal(trunk.run("workspace.remove", { name: "main", force: true }), "invalid");
    await alice.close();
    await remove(true);
    expect(existsSync(alice.root)).toBe(false);
    await trunk.run("op.undo");
    expect((await member(trunk, "alice")).read(FILE)).toContain("// 5");
  });

  test("status tells of others' work on the same symbols, at every stage", async () => {
    const { trunk, alice, bob } = await team();
    const overlaps = async () =>
      (await alice.run("status")).overlaps.map((one) => `${one.state} ${one.agent_id} ${one.address}`);
    alice.type(FILE, "// 10", "// 5");
    await trunk.edit("discount", "return 1", { body: true });
    expect(await overlaps()).toEqual([]);
    bob.type(FILE, "// 10", "// 4");
    expect(await overlaps()).toEqual([`unrecorded bob ${FILE}#tax`]);
    await bob.commit();
    await bob.run("lease.acquire", { symbols: ["tax"] });
    expect(await overlaps()).toEqual([`leased bob ${FILE}#tax`, `unlanded bob ${FILE}#tax`]);
    await bob.run("land", { release: true });
    expect(await overlaps()).toEqual([`landed bob ${FILE}#tax`]);
  });

  test("after an older backup is restored, what was lost is still on disk, as unrecorded work", async () => {
    const { trunk, alice } = await team();
    const { file } = await trunk.run("backup", { file: join(scratch(), "backup") });
    await alice.edit("tax", taxOf(5));
    await Promise.all([trunk.close(), alice.close()]);
    await initUniverse(trunk.root, { from: file });
    expect(await (await seatAt(alice.root)).changes()).toEqual([`modified ${FILE}#tax`]);
    expect(alice.read(FILE)).toContain("// 5");
  });

  test("the trunk's folder follows on any command", async () => {
    const { trunk, alice } = await team();
    await alice.edit("tax", taxOf(5));
    await alice.run("land");
    await trunk.run("lease.list");
    expect(trunk.read(FILE)).toContain("// 5");
  });

  test("switch takes unrecorded work along, unless it conflicts", async () => {
    const trunk = await repository();
    await trunk.run("switch", { branch: "side", create: true });
    await trunk.edit("tax", taxOf(5));
    trunk.type(FILE, "return 0", "return 1");
    await trunk.run("switch", { branch: "main" });
    expect(trunk.read(FILE)).toBe(PRICES.replace("return 0", "return 1"));
    trunk.type(FILE, "// 10", "// 4");
    await refusal(trunk.run("switch", { branch: "side" }), "conflict");
    expect((await trunk.run("status")).branch).toBe("main");
  });
});

describe("stacks", () => {
  async function stacked() {
    const trunk = await repository();
    const low = await member(trunk, "low");
    await low.edit("tax", taxOf(5));
    const high = await member(trunk, "high", "low");
    await high.edit("discount", "return 1", { body: true });
    return { trunk, low, high };
  }

  test("upper branches follow a lower one that changes or lands", async () => {
    const { trunk, low, high } = await stacked();
    await low.edit("tax", taxOf(4));
    await trunk.edit("Cart.size", "return 0", { body: true });
    await low.run("land");
    const { branches } = await high.run("stack");
    expect(branches.map(({ branch, ahead, behind }) => `${branch} ${ahead} ${behind}`)).toEqual([
      "main 0 0",
      "low 0 0",
      "high 1 0",
    ]);
    await high.run("land");
    expect(await trunk.recorded(FILE)).toBe(
      PRICES.replace("// 10", "// 4").replace("return 0", "return 1").replace("len(items)", "0"),
    );
    expect(high.read(FILE)).toBe(await trunk.recorded(FILE));
  });

  test("land takes the stack in order, and only when asked", async () => {
    const { trunk, high } = await stacked();
    await refusal(high.run("land"), "unlanded");
    expect((await high.run("land", { stack: true })).landed).toEqual(["low", "high"]);
    expect(await trunk.recorded(FILE)).toBe(PRICES.replace("// 10", "// 5").replace("return 0", "return 1"));
  });

  test("one that cannot follow stays behind, and says so", async () => {
    const { low, high } = await stacked();
    expect((await low.edit("discount", "return 2", { body: true })).warnings).toMatchObject([{ code: "behind" }]);
    await refusal(high.run("sync"), "conflict");
    await high.run("resolve", { side: "ours" });
    expect((await high.run("status")).behind).toBe(0);
  });

  test("branches that each merged the trunk still merge each other", async () => {
    const { trunk, low, high } = await stacked();
    await trunk.edit("Cart.size", "return 1", { body: true });
    await high.run("sync");
    await low.run("sync");
    await low.edit("Cart.size", "return 2", { body: true });
    expect(await high.recorded(FILE)).toBe(
      PRICES.replace("// 10", "// 5").replace("return 0", "return 1").replace("len(items)", "2"),
    );
  });
});

describe("landing", () => {
  test("an edit follows a symbol, or a file, that the other side moved", async () => {
    const { trunk, alice, bob } = await team();
    await alice.run("move", { symbol: "discount", path: "shop/sales.py" });
    rmSync(join(alice.root, "README.md"));
    alice.write({ "docs/intro.md": SHOP["README.md"] });
    await alice.commit();
    await bob.edit("discount", "return 7", { body: true });
    bob.type("README.md", "Checkout", "Paying");
    await bob.commit();
    await alice.run("land");
    await bob.run("land");
    expect(await trunk.recorded("shop/sales.py")).toContain("return 7");
    expect(await trunk.recorded(FILE)).not.toContain("discount");
    expect(await trunk.recorded("docs/intro.md")).toContain("Paying");
  });

  test("an edit follows a symbol that was renamed, exported and moved", async () => {
    const { trunk, alice, bob } = await team({
      "a.ts": "function rate() {\n  return 1;\n}\n\nexport const total = () => rate();\n",
    });
    await alice.run("rename", { symbol: "rate", name: "vat" });
    await alice.run("move", { symbol: "vat", path: "b.ts" });
    await bob.edit("rate", "return 2;", { body: true });
    await bob.run("land");
    await alice.run("land");
    expect(await trunk.recorded("b.ts")).toBe("export function vat() {\n  return 2;\n}\n");
  });

  test.each(["caller", "signature"])(
    "syncing before committing the %s does not hide a broken contract",
    async (late) => {
      const { trunk, alice, bob } = await team();
      const [signer, caller] = late === "caller" ? [alice, bob] : [bob, alice];
      signer.type(FILE, "def discount(amount)", "def discount(amount, rate)");
      caller.write(CALLER);
      await alice.commit();
      await alice.run("land");
      await bob.run("sync");
      expect((await bob.commit()).warnings).toMatchObject([{ code: "broken_use" }]);
      await trunk.run("gc", { keepDays: 0 });
      await refusal(bob.run("land"), "contract");
    },
  );

  test("a broken contract stays refused after a sync, until it is mended", async () => {
    const { alice, bob } = await team();
    await alice.edit("discount", "def discount(amount, rate):\n    return rate\n", { intent: "Take a rate" });
    await alice.run("land");
    bob.write(CALLER);
    await bob.commit();
    expect((await refusal(bob.run("land"), "contract")).message).toMatch(/Work of bob.*Take a rate/);
    expect((await bob.run("sync")).warnings).toMatchObject([{ code: "broken_use" }]);
    await refusal(bob.run("land"), "contract");
    await bob.edit("rebate", "return discount(50, 1)", { body: true });
    expect((await bob.run("land")).changed).toBe(true);
  });

  test("a rename is carried into a caller that landed first, and ids agree everywhere", async () => {
    const { trunk, alice, bob } = await team();
    const { symbol } = await alice.run("rename", { symbol: "discount", name: "reduction" });
    bob.write(CALLER);
    await bob.commit();
    await bob.run("land");
    await alice.run("land");
    expect(await trunk.recorded("shop/report.py")).toBe(CALLER["shop/report.py"].replaceAll("discount", "reduction"));
    expect((await trunk.run("show", { symbol: "reduction" })).symbol_id).toBe(symbol?.symbol_id);
  });

  test("a dry run, or a branch with nothing new, leaves the trunk as it is", async () => {
    const { trunk, alice, bob } = await team();
    await alice.edit("tax", taxOf(5));
    expect((await alice.run("land", { dryRun: true })).changes).toHaveLength(1);
    expect((await bob.run("land")).changed).toBe(false);
    expect((await trunk.run("log")).revisions).toHaveLength(1);
  });

  test("with nothing to land it still syncs", async () => {
    const { trunk, bob } = await team();
    await trunk.edit("tax", taxOf(5));
    await bob.run("land");
    expect(bob.read(FILE)).toContain("// 5");
  });
});
