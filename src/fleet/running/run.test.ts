import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { fleetAt, newFleet, pause, scriptedAgent, shell } from "../../testing/fleet.ts";
import { PRICES } from "../../testing/repository.ts";
import { PATIENT } from "../../testing/server.ts";
import { thaw } from "../steer.ts";
import type { Account } from "./account.ts";
import { forecast } from "./forecast.ts";
import { type RunOptions, run } from "./run.ts";

const setTax = (divisor: number) => `sed 's#// 10#// ${divisor}#' shop/prices.py > new; mv new shop/prices.py`;
const note = (text: string) => `echo ${text} >> "$NOTES/order"`;
const spend = (usage: object) => `echo '${JSON.stringify(usage)}' > "$COSM_USAGE_FILE"`;
const outcomes = ({ molecules }: Account) => molecules.map(({ outcome }) => outcome);

async function runner(files?: string) {
  const made = await newFleet(files);
  const { fleet, launch, notes } = made;
  return {
    ...made,
    runAll: (scope: RunOptions["scope"], more: Partial<RunOptions> = {}) => run(fleet, { scope, launch, ...more }),
    release: (name: string) => writeFileSync(join(notes, `go-${name}`), ""),
  };
}

const CHAIN = `
  --- tax.ts
  export function rate() { return 0.2; }
  export function fee() { return 1; }
  export class Till { open() {} close() {} }
  --- app/cart.ts
  import { fee, rate as vat } from "../tax";
  export function total() { return vat() + fee(); }
  export function receipt() { return total(); }
  export function page() { return receipt(); }
  --- audio.ts
  export function rate() { return 44100; }
`;

test("orders those whose symbols overlap, and not a near miss", async () => {
  const { fleet, make } = await runner(CHAIN);
  const reasonFor = async (first: string, second: string, depth?: number) => {
    const scope = [];
    for (const symbol of [first, second]) scope.push(await make([shell("do", "true")], { symbols: [symbol] }));
    const names = new Map([[scope[0], "it"]]);
    return (await forecast(fleet, { scope, names, depth }))[1].reasons.join().replace("Waits for it: ", "");
  };
  expect(await reasonFor("tax.ts#rate", "tax.ts#rate")).toBe("both change tax.ts#rate");
  expect(await reasonFor("tax.ts#rate", "receipt")).toBe(
    "app/cart.ts#receipt depends on tax.ts#rate, which that one changes",
  );
  expect(await reasonFor("total", "fee")).toBe("that one changes app/cart.ts#total, which depends on tax.ts#fee");
  expect(await reasonFor("Till", "Till.open")).toBe("both change tax.ts#Till.open");
  expect(await reasonFor("app/", "page")).toBe("both change app/cart.ts#page");
  expect(await reasonFor("audio.ts", "audio.ts#notYet")).toBe("both change audio.ts#notYet");
  expect(await reasonFor("tax.ts#rate", "page", 3)).toContain("page depends on");
  for (const other of ["page", "fee", "audio.ts#rate"]) expect(await reasonFor("tax.ts#rate", other), other).toBe("");
  expect(await reasonFor("Till.open", "Till.close")).toBe("");
});

test("one that overlaps starts on the other's landed work, while the rest run together", async () => {
  const { make, runAll, reached, release, read, noted } = await runner();
  const tax = await make([shell("do", `${pause("tax")}; ${setTax(5)}`)], { symbols: ["tax"] });
  const total = await make([shell("do", `grep '// 5' shop/prices.py`)], { symbols: ["Cart.total"] });
  const apart = await make([shell("do", `echo 1 > apart.txt; ${note("apart")}`)], { symbols: ["Cart.size"] });
  const last = await make([shell("do", `cat apart.txt && ${note("last")}`)], {}, { needs: [apart] });
  const running = runAll([tax, total, last]);
  await reached("tax");
  await expect.poll(async () => (await read(last)).landed, PATIENT).not.toBeNull();
  expect((await read(total)).epoch).toBe(0);
  release("tax");
  expect(outcomes(await running)).toEqual(["landed", "landed", "landed", "landed"]);
  expect(noted("order")).toBe("apart\nlast\n");
});

test("a conflict goes back to its agent within the run", async () => {
  const { seat, make, runAll, reached, release, read } = await runner();
  const settle = `grep -v -e '^[<=>]\\{7\\}' -e '// 7' shop/prices.py > new; mv new shop/prices.py`;
  const late = await make([
    scriptedAgent("do", `if [ $COSM_STEP = do ]; then ${pause("late")}; ${setTax(5)}; else ${settle}; fi`),
  ]);
  const running = runAll([late]);
  await reached("late");
  await runAll([await make([shell("do", setTax(7))])]);
  release("late");
  expect((await running).ok).toBe(true);
  expect((await read(late)).steps.map(({ id }) => id)).toEqual(["do", "resolve.1"]);
  expect(seat.read("shop/prices.py")).toBe(PRICES.replace("// 10", "// 5"));
});

test("one that fails holds only those that need it", async () => {
  const { make, runAll } = await runner();
  const bad = await make([shell("do", "exit 7")], { symbols: ["tax"] });
  const next = await make([shell("do", "true")], {}, { needs: [bad] });
  const account = await runAll([bad, next, await make([shell("do", "true")], { symbols: ["tax"] })]);
  expect([account.ok, ...outcomes(account)]).toEqual([false, "stuck", "held", "landed"]);
  expect(account.molecules[1].why).toBe(`Needs ${bad}`);
});

test.for([
  ["tokens", { tokens: 150 }, { input_tokens: 60, output_tokens: 40 }, 2, "tokens is spent"],
  ["cost", { cost_usd: 1 }, { cost_usd: 0.5 }, 2, "cost is spent"],
  ["a cost that is not told", { cost_usd: 9 }, { input_tokens: 1, output_tokens: 1 }, 1, "did not tell its cost"],
] as const)("a budget stops at %s, and a new run does not reset it", async ([, limits, usage, steps, why]) => {
  const { make, runAll, noted } = await runner();
  const agent = (id: string) => scriptedAgent(id, `${note(id)}; ${spend(usage)}`);
  const scope = [await make(["a", "b", "c"].map(agent)), await make([agent("d")])];
  for (const _ of [1, 2])
    expect(await runAll(scope, { limits, parallel: 1 })).toMatchObject({
      ended: "budget",
      molecules: [{ steps_recorded: steps, why: expect.stringContaining(why) }, { state: "pending" }],
    });
  expect((await runAll(scope, { parallel: 1 })).ok).toBe(true);
  expect(noted("order")).toBe("a\nb\nc\nd\n");
});

test("when time is up its workers are let go, and the next run goes on", async () => {
  const { make, runAll, release } = await runner();
  const scope = [await make([shell("do", pause("slow"))])];
  expect(await runAll(scope, { seconds: 0.5 })).toMatchObject({ ended: "time", molecules: [{ state: "queued" }] });
  release("slow");
  expect((await runAll(scope, { restarts: 0 })).ok).toBe(true);
});

test("one whose workers keep dying is stuck, until it is thawed", async () => {
  const { fleet, make, runAll, read } = await runner();
  const molecule = await make([shell("do", "true")]);
  const stillborn = async () => ({ pid: process.pid, started: "long ago" });
  const { molecules } = await runAll([molecule], { launch: stillborn, restarts: 2 });
  expect(molecules).toMatchObject([{ outcome: "stuck", why: expect.stringContaining("lost 3 workers") }]);
  expect((await read(molecule)).epoch).toBe(3);
  await thaw(fleet, { molecule });
  expect((await runAll([molecule], { restarts: 2 })).ok).toBe(true);
});

test("two runners at once do each step once, and keep to one limit", async () => {
  const { seat, make, runAll, noted } = await runner();
  const alone = (name: string) =>
    `mkdir "$NOTES/busy" && ${note(name)} && echo 1 > ${name}.txt && sleep 0.2 && rmdir "$NOTES/busy"`;
  for (const name of ["a", "b", "c"]) await make([shell("do", alone(name))]);
  const { fleet, launch } = await fleetAt(seat.root, "bob");
  const accounts = await Promise.all([
    runAll("all", { parallel: 1 }),
    run(fleet, { scope: "all", launch, parallel: 1 }),
  ]);
  expect(accounts.map(outcomes)).toEqual(Array(2).fill(["landed", "landed", "landed"]));
  expect(noted("order")).toBe("a\nb\nc\n");
  expect((await seat.run("log")).revisions.filter(({ operation }) => operation === "land")).toHaveLength(3);
});
