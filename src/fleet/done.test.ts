import { expect, test, vi } from "vitest";
import { checkout, withPlainGit } from "../testing/checkout.ts";
import { fleetAt, fleetHome, newFleet, scriptedAgent, shell } from "../testing/fleet.ts";
import { GATED } from "../testing/gates.ts";
import { pushed, useToken } from "../testing/remote.ts";
import { member, PRICES, refusal, taxOf, writeFiles } from "../testing/repository.ts";
import { done as landMolecule } from "./done.ts";
import { complete, evolve } from "./evolve.ts";
import { collapse, refuse, thaw } from "./steer.ts";
import { tackle } from "./tackle.ts";

withPlainGit();

const replace = (file: string, from: string, to: string) => `sed 's#${from}#${to}#' ${file} > new; mv new ${file}`;
const setTax = (divisor: number) => replace("shop/prices.py", "// 10", `// ${divisor}`);
const setPart = (part: string, value: string) =>
  `sed '/function ${part}/{n;s/".*"/"${value}"/;}' parts.js > new; mv new parts.js`;

test("several land at once, each once, though two ask for the same one", async () => {
  const { seat, completed, done } = await newFleet();
  const scripts = [setTax(5), replace("shop/prices.py", "return 0", "return 1"), "echo 1 > one.txt"];
  const ids = [];
  for (const script of scripts) ids.push(await completed([shell("do", script)]));
  const results = await Promise.all([...ids, ...ids].map(done));
  expect(new Set(results.map(({ molecule }) => molecule.landed?.revision)).size).toBe(3);
  expect(seat.read("shop/prices.py")).toBe(PRICES.replace("// 10", "// 5").replace("return 0", "return 1"));
  expect((await seat.run("log")).revisions.filter(({ operation }) => operation === "land")).toHaveLength(3);
});

test("a landing that was never noted is found, even after it has been undone", async () => {
  const { fleet, seat, completed, done } = await newFleet();
  const id = await completed([shell("do", setTax(5))]);
  vi.spyOn(fleet.universe, "appendMoves").mockRejectedValueOnce(new Error("Killed"));
  await expect(done(id)).rejects.toThrow("Killed");
  const [{ revision }] = (await seat.run("log")).revisions;
  await seat.run("undo", { revision });
  expect((await done(id)).molecule.landed?.revision).toBe(revision);
  expect(seat.read("shop/prices.py")).toBe(PRICES);
});

test("work that has landed unnoted cannot be collapsed", async () => {
  const { fleet, completed, done, read } = await newFleet();
  const molecule = await completed([shell("do", setTax(5))]);
  vi.spyOn(fleet.universe, "appendMoves").mockRejectedValueOnce(new Error("Killed"));
  await expect(done(molecule)).rejects.toThrow("Killed");
  await expect(collapse(fleet, { molecule })).rejects.toThrow("landed");
  expect(await read(molecule)).toMatchObject({ state: "completed", landed: { revision: expect.any(String) } });
});

test("a worker's leases go when another takes its place, and when its work lands", async () => {
  const { fleet, seat, make, run, done } = await newFleet();
  const molecule = await make([shell("do", setTax(5))]);
  const lease = (epoch: number, symbol: string) =>
    seat.as(`${molecule}/${epoch}`).run("lease.acquire", { symbols: [symbol], ttl: 600 });
  await tackle(fleet, { molecule, byHand: true });
  await lease(1, "tax");
  await seat.run("lease.acquire", { symbols: ["pay"], ttl: 600 });
  expect((await run(molecule, { force: true })).state).toBe("completed");
  await lease(2, "discount");
  await done(molecule);
  expect((await seat.run("lease.list")).leases.map(({ agent_id }) => agent_id)).toEqual(["alice"]);
});

test.for([
  ["weakens a test", "echo > parts.test.js", "parts.test.js"],
  ["ends the tests early", "echo 'process.exit(0);' >> parts.js", "ends the process as a success"],
  ["leans on a new test", `echo > new.test.js; echo 'import "./new.test.js";' >> parts.js`, "pass only with"],
])("work that %s waits for a person's word", async ([, script, concern]) => {
  const { fleet, completed, done, read } = await newFleet(GATED);
  const molecule = await completed([scriptedAgent("do", script)]);
  expect((await refusal(done(molecule), "unverified")).message).toContain(concern);
  expect(await read(molecule)).toMatchObject({ state: "completed", landed: null });
  expect((await landMolecule(fleet, { molecule, allowTestChanges: true })).molecule.landed?.verified).toBe(true);
});

test("a claim that is refused after the landing leads to a second one", async () => {
  const { fleet, seat, completed, run, done } = await newFleet();
  const molecule = await completed([shell("do", "echo again >> lines.txt")]);
  await done(molecule);
  await refuse(fleet, { molecule, claim: "do:1", reason: "Too short" });
  await run(molecule);
  await done(molecule);
  expect(seat.read("lines.txt")).toBe("again\nagain\n");
});

test("a conflict goes back to the agent, which must leave no marker", async () => {
  const { seat, completed, run, done, noted } = await newFleet();
  const settle = `grep -v -e '^[<=>]\\{7\\}' -e '// 7' shop/prices.py > new; mv new shop/prices.py`;
  const script = `if [ $COSM_STEP = do ]; then ${setTax(5)}; else cat > "$NOTES/told"; mkdir "$NOTES/once" || { ${settle}; }; fi`;
  const id = await completed([scriptedAgent("do", script)]);
  await seat.edit("tax", taxOf(7));
  const { molecule, sentBack } = await done(id);
  expect([sentBack?.code, molecule.state, molecule.step]).toEqual(["conflict", "queued", "resolve.1"]);
  expect((await run(id)).state).toBe("completed");
  expect(noted("told")).toMatch(/To settle\n\n- shop\/prices.py#tax[\s\S]*markers are left in shop\/prices.py/);
  await done(id);
  expect(seat.read("shop/prices.py")).toBe(PRICES.replace("// 10", "// 5"));
});

test("a broken contract makes a molecule of commands stuck, until a person mends the use", async () => {
  const { fleet, seat, completed, done } = await newFleet();
  const user = (call: string) => `from .prices import discount\n\n\ndef sale():\n    return ${call}\n`;
  const molecule = await completed([shell("do", `printf '${user("discount(1)")}' > shop/sale.py`)]);
  await seat.edit("discount", "def discount(amount, day):\n    return 0\n");
  expect(await done(molecule)).toMatchObject({ sentBack: { code: "contract" }, molecule: { is_stuck: true } });
  await thaw(fleet, { molecule });
  const { worker } = await tackle(fleet, { molecule, byHand: true });
  await refusal(evolve(fleet, { molecule }), "contract");
  writeFiles(worker?.path ?? "", { "shop/sale.py": user("discount(1, 2)") });
  await evolve(fleet, { molecule });
  await complete(fleet, { molecule });
  await done(molecule);
  expect(seat.read("shop/sale.py")).toBe(user("discount(1, 2)"));
});

test("on a protected trunk the work lands as a proposal, whose branch a second try leaves alone", async () => {
  const { seat, completed, done } = await newFleet();
  const id = await completed([shell("do", "echo 1 > one.txt")]);
  await seat.run("config", { key: "trunk.protected", value: "true" });
  const [branch] = /mol-\S+$/.exec((await refusal(done(id), "protected")).hint);
  await seat.run("proposal.create", { branch, title: "One" });
  await seat.as("bob").run("proposal.approve", { proposal: 1 });
  expect((await refusal(done(id), "protected")).hint).toContain("cosm proposal land 1");
  await seat.run("proposal.land", { proposal: 1 });
  expect((await done(id)).molecule.landed).not.toBeNull();
  expect(seat.read("one.txt")).toBe("1\n");
});

test("a conflict that markers cannot show is left to a person", async () => {
  const { seat, completed, done } = await newFleet();
  const id = await completed([scriptedAgent("do", "rm README.md")]);
  seat.type("README.md", "Prices", "Costs");
  await seat.commit();
  expect((await done(id)).molecule).toMatchObject({ is_stuck: true, landed: null });
});

test.for([false, true])("lands only what the project's gates pass (with the queue: %s)", async (isQueued) => {
  const { seat, completed, run, done } = await newFleet(GATED);
  if (isQueued) await seat.run("config", { key: "trunk.verified", value: "true" });
  const script = `if [ $COSM_STEP = do ]; then ${setPart("part1", "broken")}; else ${setPart("part1", "new")}; fi`;
  const id = await completed([scriptedAgent("do", script)]);
  const { molecule, sentBack } = await done(id);
  expect([molecule.step, sentBack?.message]).toEqual(["mend.1", expect.stringContaining("part1 is broken")]);
  expect(seat.read("parts.js")).toBe(GATED["parts.js"]);
  await run(id);
  expect((await done(id)).molecule.landed?.verified).toBe(true);
  expect(seat.read("parts.js")).toContain('"new"');
});

test("with no gates, it can be told to refuse", async () => {
  const { fleet, completed, read } = await newFleet();
  const molecule = await completed([shell("do", setTax(5))]);
  await refusal(landMolecule(fleet, { molecule, requireVerified: true }), "unverified");
  expect(await read(molecule)).toMatchObject({ state: "completed", landed: null });
});

test("in a git checkout, it brings back nothing that git has reset meanwhile", async () => {
  fleetHome();
  const seat = await checkout();
  seat.write({ "pending.txt": "1\n" });
  await seat.commit();
  const { completed, done } = await fleetAt(seat.root);
  const id = await completed([shell("do", setTax(5))]);
  seat.git("clean", "-fq");
  seat.write({ "other.txt": "2\n" });
  seat.gitCommit();
  await done(id);
  expect(seat.git("status", "--porcelain")).toBe(" M shop/prices.py");
});

test("lands on the private branch that it was made on", async () => {
  const { seat } = await newFleet();
  const bob = await member(seat, "bob");
  const { completed, done } = await fleetAt(bob.root);
  const id = await completed([shell("do", setTax(5))]);
  bob.write({ "mine.txt": "1\n" });
  await bob.commit();
  await done(id);
  expect([bob.read("shop/prices.py").includes("// 5"), await seat.recorded("shop/prices.py")]).toEqual([true, PRICES]);
});

test("on a server, one clone works and another lands", async () => {
  fleetHome();
  const site = await pushed();
  const tokens = { alice: await site.tokenOf("alice"), bob: await site.tokenOf("bob") };
  useToken(tokens.alice);
  const id = await (await fleetAt(site.alice.root)).completed([shell("do", setTax(5))]);
  useToken(tokens.bob);
  const bob = await site.clone("bob");
  await bob.edit("discount", "def discount(amount):\n    return 1\n");
  const { done, textOf } = await fleetAt(bob.root, "bob");
  await done(id);
  expect(bob.read("shop/prices.py")).toBe(PRICES.replace("// 10", "// 5").replace("return 0", "return 1"));
  expect(textOf(id, "work", "event-4.patch")).toContain("+    return amount // 5");
});
