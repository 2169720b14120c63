// The built command line in clones of a server's universes, each with an ordinary token.
import { execFile } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { expect, test } from "vitest";
import { COSM } from "../../testing/cli.ts";
import { scratch } from "../../testing/repository.ts";
import { grant, type TestServer, testServer } from "../../testing/server.ts";

const NOTE = 'name = "note"\n[[steps]]\nid = "write"\ncommand = ["sh", "-c", "echo noted >> note.txt"]\n';

/** A clone of the first universe that is granted. */
async function machine(server: TestServer, name: string, grants: ReturnType<typeof grant>) {
  const home = scratch({ "note.toml": NOTE });
  const { token } = await server.token({ name, grants });
  const env = { PATH: process.env.PATH, HOME: home, COSM_TOKEN: token, COSM_FLEET_TMUX: "0" };
  const run = (cwd: string, args: string[]): Promise<{ stdout: string; code?: number }> =>
    promisify(execFile)(process.execPath, [COSM, ...args], { cwd, env }).catch((failed) => failed);
  await run(home, ["clone", `${server.url}/${grants[0].universe}`, "clone"]);
  const root = join(home, "clone");
  return {
    formula: join(home, "note.toml"),
    text: (...args: string[]) => run(root, ["fleet", ...args]),
    json: async (...args: string[]) => JSON.parse((await run(root, ["fleet", ...args, "--json"])).stdout),
    stateOf: (id: string) => JSON.parse(readFileSync(join(root, ".fleet", id, "state.json"), "utf8")).state,
  };
}

test("a handed molecule is read and accepted, taken by one of two machines, and landed by the other", async () => {
  const server = await testServer();
  await server.seed("shop", { "a.txt": "a\n" });
  const { universe } = await server.seed("money", { "b.txt": "b\n" });
  await server.admin.run("shop", "link.add", { universe: "money" });
  const [ann, olga, will] = await Promise.all([
    machine(server, "ann", [...grant("write"), ...grant("read", "money")]),
    machine(server, "olga", grant("admin", "money")),
    machine(server, "will", grant("write", "money")),
  ]);
  const { molecule } = await ann.json("nucleate", ann.formula);
  await ann.json("queue", molecule);
  expect(ann.stateOf(molecule)).toBe("queued");
  const { as } = await ann.json("hand", molecule, "money");

  const shown = await olga.text("accept", as);
  expect([shown.code, shown.stdout]).toEqual([1, expect.stringContaining('sh -c "echo noted >> note.txt"')]);
  expect(await will.json("tackle", as)).toMatchObject({ error: { code: "invalid" } });
  expect(await olga.json("accept", as, "--yes")).toMatchObject({ state: "queued" });

  const claims = await Promise.all([olga, will].map((one) => one.json("tackle", as)));
  expect(claims.filter(({ error }) => !error)).toHaveLength(1);
  const loser = claims[0].error ? olga : will;
  expect(await loser.json("wait", as)).toMatchObject({ state: "completed", epoch: 1 });
  expect(await loser.json("done", as)).toMatchObject({ landed: { revision: expect.any(String) } });
  const files = await universe.listFiles({ revision: await universe.revisionOf({ revision: "main" }) });
  expect(files.find(({ path }) => path === "note.txt")?.size).toBe("noted\n".length);
  expect(await ann.json("wait", molecule)).toMatchObject({ state: "completed", handed: { outcome: "landed" } });
});

test("a teammate halts and lands a molecule that another has begun to land, but deletes no other branch", async () => {
  const server = await testServer();
  const { universe } = await server.seed("shop", { "a.txt": "a\n" });
  const [ann, bob] = await Promise.all(["ann", "bob"].map((name) => machine(server, name, grant("write"))));
  const { molecule } = await ann.json("nucleate", ann.formula);
  await ann.json("tackle", molecule);
  await ann.json("wait", molecule);
  const branches = async () => (await universe.branches()).map(({ branch }) => branch);
  expect(await ann.json("done", molecule, "--require-verified")).toMatchObject({ error: { code: "unverified" } });
  expect(await branches()).toHaveLength(3);
  expect(await bob.json("freeze", molecule)).toMatchObject({ state: "frozen" });
  await bob.json("thaw", molecule);
  expect(await bob.json("done", molecule)).toMatchObject({ landed: { revision: expect.any(String) } });
  expect(await branches()).toEqual(["main", `${molecule}-1`]);
  await ann.json("done", molecule);
  expect(await branches()).toEqual(["main"]);
});
