// Both servers as people run them: built, and in processes of their own.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { createRequire } from "node:module";
import { expect, onTestFinished, test } from "vitest";
import { COSM } from "../../testing/cli.ts";
import { repository, scratch } from "../../testing/repository.ts";
import { ADMIN_TOKEN, clientOf, testServer } from "../../testing/server.ts";
import { runProgram } from "../child-process.ts";

const TOPOCOSM = createRequire(import.meta.url).resolve("#dist/topocosm.js");
const UNSET = Object.fromEntries(
  Object.keys(process.env).flatMap((name) => (/^(TOPO)?COSM_/.test(name) ? [[name, undefined]] : [])),
);

const topocosm = (args: string[], env = {}) =>
  runProgram(process.execPath, [TOPOCOSM, ...args], { cwd: scratch(), env: { ...UNSET, ...env } });

async function started(args: string[], cwd: string) {
  const child = spawn(process.execPath, [...args, "--json"], { cwd, env: { ...process.env, ...UNSET } });
  onTestFinished(() => void child.kill("SIGKILL"));
  const [line] = await once(child.stdout, "data");
  const stop = async () => {
    child.kill("SIGTERM");
    const [status] = await once(child, "exit");
    if (process.platform !== "win32") expect(status).toBe(0);
  };
  return { ...(JSON.parse(line) as { url: string; admin_token?: string; universe?: string }), stop };
}

test("topocosm serve needs no set-up, and shows its admin token only the first time", async () => {
  const cwd = scratch();
  const first = await started([TOPOCOSM, "serve", "--port", "0"], cwd);
  expect(first.url).toMatch(/^http:\/\/127\.0\.0\.1:/);
  await first.stop();
  const second = await started([TOPOCOSM, "serve", "--port", "0"], cwd);
  expect(second.admin_token).toBeUndefined();
  expect(await clientOf(second.url, first.admin_token).send("GET", "/api/session")).toMatchObject({ admin: true });
  await second.stop();
});

test("an admin makes and revokes a token, and finds both in the audit log", async () => {
  const { url } = await testServer();
  const run = (...args: string[]) => topocosm(args, { TOPOCOSM_URL: url, TOPOCOSM_ADMIN_TOKEN: ADMIN_TOKEN });
  const made = await run("token", "create", "alice", "--write", "acme/*", "--as", "ci-*", "--expires", "2h");
  expect(await clientOf(url, made.stdout.trim()).send("GET", "/api/session")).toMatchObject({
    agents: ["alice", "alice/*", "ci-*"],
    grants: [{ universe: "acme/*", level: "write" }],
  });
  const [, alice] = JSON.parse((await run("--json", "token", "list")).stdout).tokens;
  expect(Date.parse(alice.expires_at) - Date.parse(alice.created_at)).toBeCloseTo(7_200_000, -4);
  expect((await run("token", "revoke", alice.id)).stdout).toBe(`Revoked ${alice.id} of alice\n`);
  expect((await run("audit", "--since", "1h")).stdout).toMatch(/token\.revoke +ok\n.*token\.create +ok\n/);
  expect(await run("token", "revoke", "tok_0", "--json")).toMatchObject({
    status: 1,
    stdout: expect.stringContaining("not_found"),
  });
});

test.each([
  [["serve", "--database", "postgres://user:hunter2#@/x"], "not a PostgreSQL URL"],
  [["serve", "--json-bytes", "0"], "--json-bytes is below 1"],
  [["token", "list"], "See: topocosm token list --help"],
])("wrong usage exits with 2: %j", async (args, words) => {
  const { status, output } = await topocosm(args);
  expect([status, output]).toEqual([2, expect.stringContaining(words)]);
  expect(output).not.toContain("hunter2");
});

test("cosm serve shows what commands do beside it", async () => {
  const alice = await repository();
  const { url, universe = "", stop } = await started([COSM, "serve"], alice.root);
  await alice.run("lease.acquire", { symbols: ["tax"] });
  const { origin, hash } = new URL(url);
  const { leases } = await clientOf(origin, hash.replace("#token=", "")).run(universe, "lease.list");
  expect(leases).toMatchObject([{ agent_id: "alice" }]);
  await stop();
});
