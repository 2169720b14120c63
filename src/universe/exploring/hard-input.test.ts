import { expect, test } from "vitest";
import { impactLines } from "../../cli/render/code.ts";
import { affectedTestsLines, analysisLines, planLines } from "../../cli/render/reports.ts";
import { repository } from "../../testing/repository.ts";

test("import and inheritance cycles end", async () => {
  const alice = await repository(`
    --- a.ts
    import { B, pong } from "./b";
    export class A extends B { run() { ping(); } }
    export function ping() { pong(); }
    --- b.ts
    import { A, ping } from "./a";
    export class B extends A { run() {} }
    export function pong() { ping(); }
    export function go(b: B) { b.run(); }
    --- a.test.ts
    import { go } from "./b";
    test("goes", () => go(undefined));
  `);
  expect((await alice.run("plan", { targets: ["a.ts", "b.ts"] })).cycles).toBeGreaterThanOrEqual(2);
  expect((await alice.run("affected-tests", { targets: ["pong"] })).tests).toMatchObject([{ qualified_name: "goes" }]);
  expect((await alice.run("path", { from: "go", to: "pong" })).found).toBe(true);
  expect((await alice.run("visualize", { format: "html" })).edges).toBe(2);
});

test("a generated symbol with 50,000 callers is paged, and whole when no limit is given", {
  timeout: 180_000,
}, async () => {
  const generated = (file: number) =>
    `import { hub } from "./hub";\n${Array.from({ length: 10_000 }, (_, at) => `function f${file}_${at}() { hub(); }\n`).join("")}`;
  const alice = await repository({
    "hub.ts": "export function hub() {}\n",
    "hub.test.ts": 'import { hub } from "./hub";\ntest("hub", () => hub());\n',
    ...Object.fromEntries([0, 1, 2, 3, 4].map((file) => [`g${file}.ts`, generated(file)])),
  });
  const symbol = "hub.ts#hub";
  const whole = await alice.run("impact", { symbol });
  expect([whole.impact.length, impactLines(whole, false).length]).toEqual([50_001, 50_003]);
  const { callers, page } = await alice.run("callers", { symbol });
  expect([callers.length, page.total, page.next_offset]).toEqual([100, 50_001, 100]);
  expect(planLines(await alice.run("plan", { targets: [symbol] })).at(-1)).toContain("1-100 of 50,002");
  expect(affectedTestsLines(await alice.run("affected-tests", { targets: [symbol] }))[0]).toContain("1 test in");
  expect(analysisLines(await alice.run("analyze", { path: "hub.ts" }))[2]).toContain("50,001 users");
  expect((await alice.run("visualize", { target: symbol, format: "html" })).left_out.nodes).toBe(47_001);
});
