import { describe, expect, test } from "vitest";
import { nameScorer } from "../../graph/search/names.ts";
import { wordsOf } from "../../graph/search/words.ts";
import { refusal, repository, type Seat } from "../../testing/repository.ts";

const FILES = {
  "src/http.ts": `/** Splits the raw block into fields. */
export function parseHTTPHeaders(raw: string) {
  return raw.split("\\n");
}

export class Router {
  dispatch(path: string) {
    // Slow clients are throttled here.
    return parseHTTPHeaders(path);
  }
}

console.log("listening for campers");
`,
  "src/old.ts": "export function parseHTTPHeaders() {}\n",
  "src/http.test.ts":
    'import { Router } from "./http";\nfunction dispatch() {}\ntest("routes", () => new Router().dispatch(""));\n',
  "tools/tax.py": 'def tax_rate():\n    """Größe der Steuer, 税率."""\n    return 1\n',
};

const found = async (seat: Seat, query: string, more = {}) =>
  (await seat.run("search", { query, ...more })).results.map(({ address }) => address);

test("words are the same however a name joins them", () => {
  for (const name of ["parseHTTPHeaders", "parse_http_header", "PARSE-HTTP-HEADERS", "parsing HTTP headers"])
    expect(wordsOf(name)).toEqual(wordsOf("parse http header"));
  expect(wordsOf("userIDs")).toEqual(wordsOf("user id"));
});

test("names score in the order: same, same but for case, more words, slip, abbreviation, other", () => {
  const scores = ["getUser", "get_user", "getUserName", "getUsre", "getUnreadServers", "setOwner"].map(
    nameScorer("getUser"),
  );
  expect(scores).toEqual([...new Set(scores)].sort((left, right) => right - left));
  expect(scores.map((score) => score > 0)).toEqual([true, true, true, true, true, false]);
});

describe("search", () => {
  test.each([
    ["dispach", "src/http.ts#Router.dispatch"],
    ["router dispatch", "src/http.ts#Router.dispatch"],
    ["pHH", "src/http.ts#parseHTTPHeaders"],
    ["where do we throttle a client", "src/http.ts#Router.dispatch"],
    ["GRÖSSE steuer", "tools/tax.py#tax_rate"],
    ["税率", "tools/tax.py#tax_rate"],
    ["camper", "src/http.ts"],
  ])("%s finds %s first", async (query, address) => {
    expect((await found(await repository(FILES), query))[0]).toBe(address);
  });

  test("of two with one name, the one that is used comes first, and tests come last", async () => {
    const alice = await repository({ ...FILES, "src/a.ts": FILES["src/old.ts"] });
    expect((await found(alice, "parseHTTPHeaders", { by: "name" }))[0]).toBe("src/http.ts#parseHTTPHeaders");
    expect(await found(alice, "dispatch", { by: "name" })).toEqual([
      "src/http.ts#Router.dispatch",
      "src/http.test.ts#dispatch",
    ]);
  });

  test("gives the line that has the words, or else the signature", async () => {
    const alice = await repository({ "a.ts": `\uFEFF${FILES["src/http.ts"].replaceAll("\n", "\r\n")}` });
    const first = async (query: string) => (await alice.run("search", { query })).results[0];
    expect(await first("throttled")).toMatchObject({
      line: 8,
      text: "// Slow clients are throttled here.",
      match: "words",
    });
    expect(await first("parseHTTPHeaders")).toMatchObject({
      line: 2,
      text: "export function parseHTTPHeaders(raw: string)",
    });
  });

  test("sees the files as they are on disk, from the cache or not", async () => {
    const alice = await repository(FILES);
    expect(await found(alice, "throttled")).toHaveLength(1);
    alice.type("src/http.ts", "throttled", "delayed");
    for (const _ of ["made", "cached"]) {
      expect(await found(alice, "throttled")).toEqual([]);
      expect(await found(alice, "delayed")).toEqual(["src/http.ts#Router.dispatch"]);
    }
    await alice.run("gc");
    expect(await found(alice, "delayed")).toHaveLength(1);
  });

  test("keeps to kinds and paths, and pages", async () => {
    const alice = await repository(FILES);
    expect(await found(alice, "router", { kinds: ["class"] })).toEqual(["src/http.ts#Router"]);
    expect(await found(alice, "return", { paths: ["tools/"] })).toEqual(["tools/tax.py#tax_rate"]);
    const all = await found(alice, "return");
    expect(await alice.run("search", { query: "return", offset: 1, limit: 1 })).toMatchObject({
      results: [{ address: all[1] }],
      total: 3,
    });
    await refusal(found(alice, "return", { paths: ["toolz"] }), "not_found");
  });

  test("signs are no pattern", async () => {
    const alice = await repository(FILES);
    await refusal(found(alice, "%_"), "usage");
    expect(await found(alice, "zzz%' or 1=0 --", { by: "name" })).toEqual([]);
  });
});

describe("map", () => {
  test("of a small repository has everything", async () => {
    const { text, left_out } = await (await repository(FILES)).run("map", { paths: ["src/http.ts", "tools"] });
    expect(text).toBe(`2 files: src/ 1, tools/ 1

src/http.ts
 export function parseHTTPHeaders(raw: string)
 export class Router
  dispatch(path: string)
tools/tax.py
 def tax_rate():
`);
    expect(left_out).toEqual({ files: 0, symbols: 0 });
  });

  test.each([50, 120, 700])("within %i tokens keeps what is used most, and says what it left out", async (budget) => {
    const users = Array.from({ length: 150 }, (_, at) => [
      `app/user${at}.py`,
      `from zoo import core\n\ndef user${at}():\n    core()\n`,
    ]);
    const alice = await repository({ ...Object.fromEntries(users), "zoo.py": "def core():\n    pass\n" });
    const { text, tokens, shown, left_out } = await alice.run("map", { budget });
    expect(tokens).toBeLessThanOrEqual(budget);
    expect(text).toContain("zoo.py\n def core():\n");
    expect(shown.symbols + left_out.symbols).toBe(151);
    expect(text).toContain(`Left out: ${left_out.symbols} symbols`);
  });
});

describe("context", () => {
  const SHOP = {
    "rate.py": "def base():\n    return 1\n\n\ndef rate():\n    return base()\n",
    "bill.py": "from rate import rate\n\n\ndef bill():\n    return rate()\n",
    "test_shop.py":
      "from bill import bill\nfrom rate import rate\n\n\ndef test_rate():\n    assert rate()\n\n\ndef test_bill():\n    assert bill()\n",
  };

  test("lists tests apart from other users", async () => {
    const { text } = await (await repository(SHOP)).run("context", { symbol: "rate" });
    expect(text).toContain(
      "Used by:\nbill.py\n bill 5: return rate()\n\nTested by:\ntest_shop.py\n test_rate 6: assert rate()\n",
    );
    expect(text).toContain("Tested through its users by:\ntest_shop.py\n test_bill\n");
  });

  test("says where the name is used and could not be resolved", async () => {
    const alice = await repository({ ...SHOP, "any.py": "def run(thing):\n    thing.rate()\n" });
    expect((await alice.run("context", { symbol: "rate" })).text).toContain("perhaps uses too:\nany.py\n line 2\n");
  });

  test("keeps room for tests and signatures when the users do not fit", async () => {
    const many = Array.from({ length: 300 }, (_, at) => `def user${at}():\n    rate()\n`).join("\n");
    const alice = await repository({ ...SHOP, "many.py": `from rate import rate\n${many}` });
    const { text, tokens } = await alice.run("context", { symbol: "rate", budget: 500 });
    expect(tokens).toBeLessThanOrEqual(500);
    expect(text).toMatch(/test_rate 6.*def base\(\):.*Left out: 2\d\d users\.\n$/s);
  });
});
