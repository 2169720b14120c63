import { expect, test } from "vitest";
import { sha256 } from "../../model/hash.ts";
import type { Universe } from "../../universe/universe.ts";
import { PRICES, refusal, taxOf } from "../repository.ts";
import { addresses, alice, bytesAt, editOf, FILES, PATH, recording, type Seed, TAX, taxEdit } from "./harness.ts";

const TOTAL = `${PATH}#Cart.total`;
const PAY = "shop/checkout.py#pay";
const TEST = "test_shop.py#test_pay";

/** Every question about the code and its history, with `symbol` where one is named. */
export async function everyAnswer(universe: Universe, symbol = TAX, other = PAY) {
  const [path] = symbol.split("#");
  const revision = await universe.revisionOf({ revision: "HEAD" });
  const about = { ...alice, symbol };
  return {
    info: await universe.info(),
    census: await universe.census(),
    files: await universe.listFiles({ revision }),
    outline: await universe.outline({ ...alice, path }),
    shown: await universe.show({ ...about, isPast: true }),
    context: await universe.context(about),
    found: await universe.search({ ...alice, query: "items", limit: 20, offset: 0 }),
    names: await universe.symbolNames({ ...alice, prefix: "ta", limit: 20 }),
    map: await universe.map({ ...alice, paths: [], budget: 500 }),
    impact: await universe.impact({ ...about, depth: 3 }),
    reach: await universe.impactOf({ ...alice, targets: [symbol], depth: 3 }),
    callers: await universe.callers(about),
    callees: await universe.callees({ ...alice, symbol: other }),
    route: await universe.path({ ...alice, from: other, to: symbol }),
    tests: await universe.affectedTests({ ...alice, targets: [symbol] }),
    analysis: await universe.analyze({ ...alice, path }),
    plan: await universe.plan({ ...alice, targets: [symbol] }),
    drawing: await universe.visualize({ ...alice, format: "mermaid" }),
    scan: await universe.scan(alice),
    graph: await universe.graph(alice),
    drift: await universe.drift(alice),
    log: await universe.log({ ...alice, target: symbol }),
    blame: await universe.blame({ ...alice, target: symbol }),
    summary: await universe.summary(),
    events: (await universe.activity({ events: 5 })).events,
    level: await universe.graphLevel({ path: "", limit: 50, offset: 0 }),
    surroundings: await universe.surroundings({ symbol, limit: 50 }),
    cost: await universe.cost({}),
    links: await universe.links(),
  };
}

export function readingContract(seed: Seed) {
  test("answers questions about the code", async (context) => {
    const answers = await everyAnswer(await seed(context, recording()));
    expect(answers).toMatchObject({
      info: { name: "shop", trunk: "main" },
      census: { files: 5, symbols: 7 },
      shown: { source: taxOf(10) },
      drift: { drift: [] },
      links: { uses: [], used_by: [] },
    });
    expect(answers.files.map(({ path }) => path)).toEqual(Object.keys(FILES).sort());
    expect(answers.outline.symbols).toHaveLength(5);
    expect(addresses(answers.impact.impact)).toEqual([TOTAL, PAY, TEST]);
    expect(addresses(answers.found.results)).toContain(TOTAL);
    expect(answers.graph.symbols).toHaveLength(7);
    expect(answers.blame.map(({ revision }) => revision?.agent_id)).toEqual(["owner", "owner"]);
    const { context: text, names, map, reach, callers, callees, route, tests, analysis, plan, drawing } = answers;
    for (const answer of [text, names, map, callers, route, analysis, plan])
      expect(JSON.stringify(answer)).toContain("tax");
    for (const answer of [reach, callees, answers.surroundings]) expect(JSON.stringify(answer)).toContain("Cart.total");
    expect(JSON.stringify(tests)).toContain("test_pay");
    for (const answer of [drawing, answers.level, answers.summary]) expect(JSON.stringify(answer)).toContain("shop");
  });

  test("answers about unrecorded files, and records nothing of them", async (context) => {
    const universe = await seed(context, recording());
    const bytes = Buffer.from(PRICES.replace("return 0", "return tax(amount)"));
    const [base, entry] = [PRICES, bytes].map((text) => ({ kind: "file" as const, hash: sha256(text) }));
    const at = { files: [{ path: PATH, base, entry, bytes }] };
    expect(addresses((await universe.status({ ...alice, at })).changes)).toEqual([`${PATH}#discount`]);
    expect(addresses(await universe.diff({ ...alice, at }))).toEqual([`${PATH}#discount`]);
    const near = async (more = {}) =>
      addresses((await universe.impact({ ...alice, symbol: TAX, depth: 1, ...more })).impact);
    expect(await near({ at })).toEqual([TOTAL, `${PATH}#discount`]);
    expect(await near()).toEqual([TOTAL]);
    await refusal(universe.show({ ...alice, symbol: "gone\\" }), "not_found");
    await refusal(universe.log({ ...alice, target: "gone\\" }), "not_found");
  });

  test("keeps any bytes, names and words as they are", async (context) => {
    // Hex digits do not compress, so this is too long for an entry of a B-tree.
    const long = `f${Array.from({ length: 120 }, (_, at) => sha256(String(at))).join("")}`;
    const deep = `${long
      .match(/.{1,200}/g)
      ?.slice(0, 18)
      .join("/")}.py`;
    const files = {
      "all.bin": Uint8Array.from({ length: 70_000 }, (_, at) => at % 256),
      "\ufeffé😀 \uef80'%_.py": "\ufeffdef naïve():\r\n    return '😀'",
      "controls.test.ts": 'it("a\0b\u0001\u0001\u0002", () => {});\n',
      [deep]: `def ${long}():\n    return 1\n\n\ndef user():\n    return ${long}()\n`,
      [PATH]: PRICES,
    };
    const universe = await seed(context, recording(files));
    for (const [path, content] of Object.entries(files))
      expect((await bytesAt(universe, path)).equals(Buffer.from(content)), path).toBe(true);
    expect(addresses((await universe.impact({ ...alice, symbol: long })).impact)).toEqual([`${deep}#user`]);
    await universe.write(editOf(long, `def ${long}():\n    return 2\n`));

    const intent = "\ufeffa \u0001\u0001 \u0001\u0002 \\x00 '😀\r\n";
    await universe.write(taxEdit(5, { intent, lineage: { prompt: intent } }));
    await universe.write(taxEdit(4, { intent: "Cut short \ud83d" }));
    const [cut, whole] = await universe.log(alice);
    expect([cut.intent, whole.intent]).toEqual(["Cut short \ufffd", intent]);
    expect(JSON.stringify(whole)).toContain(`"prompt":${JSON.stringify(intent)}`);
    expect((await universe.fsck({})).problems).toEqual([]);
  });
}
