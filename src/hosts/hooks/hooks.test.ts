import { readFileSync, renameSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { agentIn, hook, leasesIn, revisionsIn, surroundings } from "../../testing/hosts.ts";
import { member, PRICES, repository, SHOP, scratch, taxOf } from "../../testing/repository.ts";
import { sessionAgent } from "../names.ts";
import { runHook } from "./run.ts";

const FILE = "shop/prices.py";
const ONE = sessionAgent("claude", "one");
const TOKEN = `ghp_${"aB3dE6gH9".repeat(4)}`;

async function shop(files: Parameters<typeof repository>[0] = SHOP) {
  const alice = await repository(files);
  return { alice, one: agentIn(alice), two: agentIn(alice, "two") };
}

describe("before an edit", () => {
  test("leases just the symbols that differ, for ten minutes", async () => {
    const { alice, one } = await shop();
    const leasedBy = async (from: string, to: string, more = {}) => {
      expect(await one.begin("Edit", { ...one.editing(FILE, from, to), ...more }).before()).toBe("");
      const leases = await leasesIn(alice);
      await one.stop();
      return leases.map((address) => address.replace(FILE, ""));
    };
    expect(await leasedBy("len(items)", "0")).toEqual(["#Cart.size"]);
    expect(await leasedBy("amount", "net", { replace_all: true })).toEqual(["#tax", "#discount"]);
    expect(await leasedBy("def discount(amount):\n    return 0\n", "")).toEqual(["#discount"]);
    expect(await leasedBy("def tax(", "import os\n\n\ndef fee():\n    return 1\n\n\ndef tax(")).toEqual([]);
    expect(await leasedBy("amount // 10", "amount  //  10")).toEqual([]);
    expect(await leasedBy("amount // 10", "(amount // 10")).toEqual(["#tax"]);
    expect(await leasedBy("not there", "0")).toEqual([]);

    await one.begin("Edit", one.editing("README.md", "Prices", "Costs")).before();
    const [lease] = (await alice.run("lease.list")).leases;
    expect(lease).toMatchObject({ address: "README.md", agent_id: ONE });
    expect(Math.round((Date.parse(lease.expires_at) - Date.now()) / 60_000)).toBe(10);
  });

  test("is refused with the holder, the intent and the expiry, until the holder stops", async () => {
    const { alice, one, two } = await shop();
    await one.prompt("Halve the tax\nand more");
    await one.edit(FILE, "// 10", "// 20");
    const { hookSpecificOutput } = JSON.parse(await two.edit(FILE, "// 20", "// 5"));
    expect(hookSpecificOutput.permissionDecisionReason).toMatch(
      new RegExp(`tax locked by ${ONE} until 2.*holds it for: Halve the tax\\. Wait for it`, "s"),
    );
    expect(await two.edit(FILE, "return 0", "return 1")).toBe("");
    await one.stop();
    expect(await two.edit(FILE, "// 20", "// 5")).toBe("");
    expect(await alice.changes()).toEqual([]);
  });

  test("a lease on a class or a file covers what is added to it", async () => {
    const { alice, one } = await shop();
    await alice.run("lease.acquire", { symbols: ["Cart", "shop/checkout.py"] });
    expect(await one.edit(FILE, "    def size", "    def clear(self):\n        pass\n\n    def size")).toContain(
      "Cart locked",
    );
    expect(await one.edit("shop/checkout.py", "from .", "import os\nfrom .")).toContain("checkout.py locked");
  });

  test("a patch of several files is leased whole or not at all, and is one revision", async () => {
    const { alice, one } = await shop();
    const command = [
      ...["*** Begin Patch", "*** Add File: shop/fees.py", "+FEE = 3", "*** Delete File: README.md"],
      ...["*** Update File: shop/checkout.py", "*** Move to: shop/pay.py"],
      ...[
        `*** Update File: ${FILE}`,
        "@@ def tax(amount):",
        "-    return amount // 10",
        "+    return 1",
        "*** End Patch",
      ],
    ].join("\n");
    const apply = () =>
      one.use("apply_patch", { command }, () => {
        alice.write({ "shop/fees.py": "FEE = 3\n" });
        rmSync(join(alice.root, "README.md"));
        renameSync(join(alice.root, "shop/checkout.py"), join(alice.root, "shop/pay.py"));
        alice.type(FILE, "amount // 10", "1");
      });
    await alice.run("lease.acquire", { symbols: ["pay"] });
    expect(await apply()).toContain("pay locked by alice");
    expect(await leasesIn(alice)).toEqual(["shop/checkout.py#pay"]);
    await alice.run("lease.release");
    expect(await apply()).toBe("");
    expect(await revisionsIn(alice)).toHaveLength(1);
    expect(await alice.changes()).toEqual([]);
  });

  test("a notebook is leased as a file, and a link as what it leads to", async () => {
    const { alice, one } = await shop({ ...SHOP, "a.ipynb": "{}\n" });
    symlinkSync(FILE, join(alice.root, "alias.py"));
    await one.use("NotebookEdit", { notebook_path: "a.ipynb", new_source: "1" }, () =>
      alice.write({ "a.ipynb": "[]" }),
    );
    await one.edit("alias.py", "// 10", "// 2");
    expect(await leasesIn(alice)).toEqual(["a.ipynb", `${FILE}#tax`]);
    expect(await alice.changes()).toEqual(["added alias.py"]);
  });

  test.each([true, false])(
    "a whole file from an old reading is refused (the reading is known: %s)",
    async (isKnown) => {
      const { alice, one } = await shop();
      if (isKnown) await one.read(FILE);
      await alice.edit("tax", taxOf(5));
      if (isKnown) await one.edit(FILE, "len(items)", "1");
      expect(await one.write(FILE, PRICES.replace("return 0", "return 1"))).toMatch(/alice.*Read the file again/);
      await one.read(FILE);
      expect(await one.write(FILE, PRICES)).toBe("");
      expect(await alice.recorded(FILE)).toBe(PRICES);
    },
  );

  test("a whole file may replace the agent's own changes, but not a person's unrecorded one", async () => {
    const { alice, one } = await shop();
    await one.read(FILE);
    await alice.as(ONE).edit("tax", taxOf(5));
    expect(await one.write(FILE, PRICES.replace("10", "7"))).toBe("");
    alice.type(FILE, "return 0", "return 9");
    expect(await one.write(FILE, PRICES)).toContain("since you read it");
  });
});

describe("after an edit", () => {
  test("a turn's revisions have its lineage, and the prompt stays out of their intents", async () => {
    const { alice, one } = await shop();
    await one.prompt("First");
    await one.edit(FILE, "// 10", "// 2");
    await one.write("shop/fees.py", "FEE = 3\n");
    await one.stop();
    await one.prompt(`Use ${TOKEN}`);
    await one.edit("README.md", "Prices", "Costs");
    const [first, second, third] = await revisionsIn(alice);
    expect(first).toMatchObject({ agent_id: ONE, model: "m1", prompt: "First", intent: `Edit tax in ${FILE}` });
    expect(second).toMatchObject({ run_id: first.run_id, intent: "Add shop/fees.py" });
    expect(third.run_id).not.toBe(first.run_id);
    expect(JSON.stringify([third, await alice.run("lease.list")])).not.toContain(TOKEN);
  });

  test.each(["\n", "\r\n"])("records none of a neighbour's work in the same file (%j)", async (end) => {
    const saved = (text: string) => `\uFEFF${text.replaceAll("\n", end)}`;
    const { alice, one } = await shop({ ...SHOP, [FILE]: saved(`import re\n\n\n${PRICES}`) });
    alice.type(FILE, "import re", `import os${end}import re`);
    const call = one.begin("Edit", one.editing(FILE, "(amount):\n    return 0", "(amount):\n    return 1"));
    await call.before();
    alice.type(FILE, "// 10", "// 3");
    alice.type(FILE, "return 0", "return 1");
    const disk = alice.read(FILE);
    await call.after();
    expect(await alice.recorded(FILE)).toBe(saved(`import re\n\n\n${PRICES.replace("return 0", "return 1")}`));
    expect(alice.read(FILE)).toBe(disk);
  });

  test("records only its own paragraph, and all of a symbol that it builds on", async () => {
    const { alice, one } = await shop();
    alice.type("README.md", "# Shop", "# Store");
    alice.type(FILE, "// 10", "// 3");
    alice.type(FILE, "return 0", "return 9");
    await one.edit("README.md", "Checkout", "Paying");
    await one.edit(FILE, "// 3", "// 4");
    expect(await alice.recorded("README.md")).toBe("# Shop\n\nPrices.\n\nPaying.\n");
    expect(await alice.recorded(FILE)).toBe(PRICES.replace("// 10", "// 4"));
  });

  test("names the callers of a changed signature", async () => {
    const { one } = await shop();
    expect(await one.edit(FILE, "tax(amount)", "tax(amount, rate=1)")).toContain(`uses it: ${FILE}#Cart.total"`);
  });

  test("an edit that the user declined is not recorded, and one that they amended is recorded as it is", async () => {
    const { alice, one } = await shop();
    await one.begin("Edit", one.editing(FILE, "// 10", "// 2")).before();
    alice.type(FILE, "// 10", "// 3");
    await one.use("Edit", one.editing(FILE, "return 0", "return 1"), () => alice.type(FILE, "return 0", "return 7"));
    await one.stop();
    expect(await alice.recorded(FILE)).toBe(PRICES.replace("return 0", "return 7"));
    expect(await leasesIn(alice)).toEqual([]);
  });

  test("code that does not parse waits for the edit that mends it, and holds nobody else up", async () => {
    const { alice, one, two } = await shop();
    expect(await one.edit(FILE, "amount // 10", "round(amount // 10")).toContain("Not recorded yet: Syntax error");
    expect(await one.edit("README.md", "Prices", "Costs")).toContain("Not recorded yet");
    expect(await two.edit(FILE, "len(items)", "1")).toBe("");
    expect(await alice.recorded(FILE)).toBe(PRICES.replace("len(items)", "1"));
    expect(await one.edit(FILE, "// 10", "// 10)")).toBe("");
    expect(await alice.changes()).toEqual([]);
    expect((await revisionsIn(alice)).map(({ agent_id }) => agent_id === ONE)).toEqual([true, false, true]);
  });

  test("the stop records what still does not parse, and an edit whose hook was lost, but no secret", async () => {
    const { alice, one } = await shop();
    await one.edit(FILE, "// 10", "// (");
    await one.write("key.txt", `${TOKEN}\n`);
    await one.begin("Edit", one.editing("README.md", "Prices", "Costs")).before();
    alice.type("README.md", "Prices", "Costs");
    expect(await one.stop()).toMatch(/Left on disk, unrecorded: .*key.txt looks like a secret/);
    expect(await alice.changes()).toEqual(["added key.txt"]);
  });

  test("what was waiting and has been taken back is not recorded", async () => {
    const { alice, one } = await shop();
    await one.edit(FILE, "// 10", "// (");
    alice.write({ [FILE]: PRICES.replace("len(items)", "1") });
    await one.stop();
    expect(await revisionsIn(alice)).toEqual([]);
  });

  test("hooks that run at once, or twice, record each edit once", async () => {
    const { alice, one } = await shop();
    const calls = [
      one.begin("Edit", one.editing(FILE, "// 10", "// 2")),
      one.begin("Edit", one.editing(FILE, "return 0", "return 1")),
    ];
    await Promise.all([...calls, ...calls].map(({ before }) => before()));
    alice.write({ [FILE]: PRICES.replace("// 10", "// 2").replace("return 0", "return 1") });
    expect(await Promise.all([...calls, ...calls].map(({ after }) => after()))).toEqual(["", "", "", ""]);
    expect(await revisionsIn(alice)).toHaveLength(2);
    expect(await alice.changes()).toEqual([]);
  });

  test("a shell command's changes to the files that it names are recorded, but for what others hold", async () => {
    const { alice, one } = await shop({ ...SHOP, ".gitignore": ".env\n", ".env": "A=1\n" });
    await alice.run("lease.acquire", { symbols: ["discount"] });
    const answer = await one.use("Bash", { command: "cd shop && sed -i s/0/5/ prices.py ../.env > out.log" }, () =>
      alice.write({
        [FILE]: PRICES.replaceAll("0", "5"),
        "README.md": "A person's",
        "shop/out.log": "",
        ".env": "A=2",
      }),
    );
    expect(answer).toContain("discount locked by alice");
    expect(await alice.changes()).toEqual(["modified README.md", "added shop/out.log", `modified ${FILE}#discount`]);
  });

  test("what others change while a command runs is not the command's", async () => {
    const { alice, one, two } = await shop();
    await one.use("Bash", { command: `cat ${FILE} | grep '>' 2>&1 && python -m pytest ${FILE}` }, () =>
      alice.type(FILE, "return 0", "return 1"),
    );
    const neighbour = two.begin("Edit", two.editing(FILE, "def tax", "FEE = 1\n\n\ndef tax"));
    const answer = await one.use("Bash", { command: `python ${FILE}` }, async () => {
      await neighbour.before();
      alice.type(FILE, "def tax", "FEE = 1\n\n\ndef tax");
    });
    expect([answer, await revisionsIn(alice), await leasesIn(alice)]).toEqual(["", [], []]);
  });

  test("an edit in another workspace is recorded there, and its lease ends with the turn", async () => {
    const { alice, one } = await shop();
    const bob = await member(alice, "bob");
    await one.use("Edit", agentIn(bob).editing(FILE, "// 10", "// 2"), () => bob.type(FILE, "// 10", "// 2"));
    expect([await bob.recorded(FILE), await alice.recorded(FILE)]).toEqual([PRICES.replace("10", "2"), PRICES]);
    await one.stop();
    expect(await alice.run("lease.list")).toEqual({ leases: [] });
    expect(await one.begin("Edit", one.editing(FILE, "// 10", "// 3")).before()).toContain("not landed yet");
  });
});

describe("leases", () => {
  test("any hook renews them, within the universe's limit", async () => {
    const { alice, one } = await shop();
    await alice.universe.configure({ agent: "alice", requestId: "r", settings: { "limits.lease_seconds": 60 } });
    await one.edit(FILE, "// 10", "// 2");
    const expiry = async () => Date.parse((await alice.run("lease.list")).leases[0].expires_at);
    const first = await expiry();
    await one.read("README.md");
    expect(await expiry()).toBeGreaterThan(first);
    expect(await expiry()).toBeLessThanOrEqual(Date.now() + 60_000);
  });

  test("a sub-agent takes over its parent's, keeps its sibling out, and gives it back", async () => {
    const { alice, one } = await shop();
    const [left, right] = [one.sub("left"), one.sub("right")];
    const holders = async () => (await alice.run("lease.list")).leases.map(({ agent_id }) => agent_id);
    await one.prompt("Go");
    await one.edit(FILE, "// 10", "// 2");
    expect(await left.edit(FILE, "// 2", "// 3")).toBe("");
    expect(await right.edit(FILE, "// 3", "// 4")).toContain(`locked by ${ONE}/`);
    await left.stop();
    expect(await holders()).toEqual([ONE]);
    await right.begin("mcp__cosm__edit", { symbol: "tax" }).before();
    expect(await holders()).toEqual([expect.stringContaining(`${ONE}/`)]);
    await one.send("SessionEnd");
    expect(await holders()).toEqual([]);
    const [parent, sub] = await revisionsIn(alice);
    expect(sub).toMatchObject({ run_id: parent.run_id, prompt: "Go" });
  });
});

describe("each host's events", () => {
  // Those of the first three are as their programs sent them, in the first scene of scripts/hosts. Cursor's are made up.
  test.each([
    ["claude", { hookSpecificOutput: { hookEventName: "PreToolUse", permissionDecision: "deny" } }],
    ["codex", { hookSpecificOutput: { hookEventName: "PreToolUse", permissionDecision: "deny" } }],
    ["gemini", { decision: "deny" }],
    ["cursor", { permission: "deny" }],
  ] as const)("%s", async (host, refusal) => {
    const alice = await repository({ "prices.py": PRICES });
    await alice.run("lease.acquire", { symbols: ["tax"] });
    const lines = readFileSync(new URL(`fixtures/${host}.jsonl`, import.meta.url), "utf8")
      .trim()
      .split("\n");
    const answers: string[] = [];
    for (const line of lines.map((one) => one.replaceAll("/shop", alice.root))) {
      const isAfter = /"hook_event_name":"(Post|After)Tool/i.test(line);
      if (isAfter && line.includes("amount, rate")) alice.type("prices.py", "tax(amount)", "tax(amount, rate)");
      // Cursor runs Claude Code's hooks as well as its own.
      for (const as of host === "cursor" ? (["claude", host] as const) : [host])
        answers.push(await hook("/", line, as));
      if (answers.at(-1)?.includes("deny")) await alice.run("lease.release");
    }
    expect(JSON.parse(answers.find((answer) => answer.includes("locked by alice")) ?? "")).toMatchObject(refusal);
    expect(answers.join()).toContain("prices.py#Cart.total");
    expect(answers.join()).not.toMatch(/allow|failed/);
    expect(await revisionsIn(alice)).toMatchObject([
      { agent_id: expect.stringMatching(`^${host}-`), prompt: expect.stringContaining("Tidy the prices") },
    ]);
    expect(await leasesIn(alice)).toEqual([]);
  });
});

describe("bad input and failures block nothing, and say so", () => {
  const before = { session_id: "one", hook_event_name: "PreToolUse" };
  const writing = (file_path: string) => ({ ...before, tool_name: "Write", tool_input: { file_path, content: "" } });

  test("input", async () => {
    const { alice } = await shop();
    const cases: [object | string, RegExp][] = [
      ["", /input is empty/],
      ["{", /input is not JSON/],
      ["[]", /not a JSON object/],
      [{ hook_event_name: "Stop" }, /no text in session_id/],
      [{ ...before, hook_event_name: "constructor" }, /does not know the event "constructor"/],
      [{ ...before, hook_event_name: "SubagentStop" }, /no text in agent_id/],
      [{ ...before, tool_name: "__proto__", tool_input: {} }, /does not know the tool "__proto__"/],
      [{ ...before, tool_name: "Edit", tool_input: null }, /no object in tool_input/],
      [{ ...before, tool_name: "Edit", tool_input: { file_path: FILE, old_string: 1 } }, /no text in old_string/],
      [{ ...before, tool_name: "apply_patch", tool_input: { command: "diff" } }, /names no file/],
      [{ ...before, tool_name: "Write", tool_input: { file_path: FILE, content: 3 } }, /no text in content/],
      [writing("a\0b"), /has "a\\u0000b" for a file's path/],
      [writing("../elsewhere.py"), /is outside the workspace/],
      [writing(".cosm/universe.db"), /is outside the workspace/],
      [{ ...writing("a.py"), cwd: scratch() }, /not in a cosm workspace/],
    ];
    for (const [payload, message] of cases)
      expect(JSON.parse(await hook(alice.root, payload))).toEqual({ systemMessage: expect.stringMatching(message) });
    expect(await leasesIn(alice)).toEqual([]);
  });

  test("a universe that cannot be opened, or that does not answer in time", async () => {
    const { alice } = await shop();
    const input = Buffer.from(`\uFEFF${JSON.stringify(writing(FILE))}`);
    await alice.close();
    rmSync(join(alice.root, ".cosm/universe.db"));
    const request = { host: "gemini" as const, input, cwd: alice.root, here: surroundings() };
    expect((await runHook(request)).answer).toMatch(/^{"systemMessage":"cosm: the hook failed.*is missing/);
    expect((await runHook({ ...request, deadline: Promise.resolve() })).answer).toContain("no answer in time");
  });
});
