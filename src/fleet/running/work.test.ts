// `fleet work` in two clones of one universe on PostgreSQL, each with a token and a home of its own.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { openDepot } from "../../store/open-depot.ts";
import { COSM } from "../../testing/cli.ts";
import { fleetHome, formulaFile, pause, shell } from "../../testing/fleet.ts";
import { realDatabases } from "../../testing/postgres.ts";
import { scratch } from "../../testing/repository.ts";
import { grant, testServer } from "../../testing/server.ts";

const newDatabase = realDatabases();

const tally = 'echo "$COSM_VAR_N $COSM_STEP $WHO" >> "$NOTES/tally"; echo $COSM_STEP >> $COSM_VAR_N.txt';
/** So that neither machine can do all before the other has begun. */
const meet =
  'touch "$NOTES/$WHO"; while [ -d "$NOTES" ] && ! [ -e "$NOTES/ann" -a -e "$NOTES/bob" ]; do sleep 0.05; done';

test("two machines do each molecule once, and one takes over from the other's killed worker", async (context) => {
  const depot = await openDepot({ database: await newDatabase(context) });
  onTestFinished(() => depot.close());
  const server = await testServer({ depot });
  const { universe } = await server.seed("shop", { "a.txt": "a\n" });
  const { notes, noted, reached } = fleetHome();
  const steps = [
    shell("one", `${meet}; ${tally}`),
    shell("two", `if [ $COSM_VAR_N$WHO = lastann ]; then ${pause("two")}; fi; ${tally}`),
  ];
  const formula = formulaFile(steps, { variables: { n: {} } });

  const machine = async (name: string) => {
    const home = scratch();
    const { token } = await server.token({ name, grants: grant("write") });
    const env = {
      PATH: process.env.PATH,
      HOME: home,
      NOTES: notes,
      WHO: name,
      COSM_TOKEN: token,
      COSM_FLEET_TMUX: "0",
    };
    const start = (cwd: string, args: string[]) => {
      const child = spawn(process.execPath, [COSM, ...args], { cwd, env, stdio: "ignore" });
      onTestFinished(() => void child.kill("SIGKILL"));
      return { child, status: once(child, "exit").then(([status]) => status) };
    };
    await start(home, ["clone", `${server.url}/shop`, "clone"]).status;
    return (...args: string[]) => start(join(home, "clone"), ["fleet", ...args]);
  };
  const [ann, bob] = await Promise.all([machine("ann"), machine("bob")]);
  const offer = (...names: string[]) => {
    const entries = names.map((n) => `[[molecules]]\nid = "${n}"\nformula = '${formula}'\nvariables.n = "${n}"\n`);
    return ann("run", join(scratch({ "m.toml": `name = "m"\n${entries.join("")}` }), "m.toml"), "--queue").status;
  };

  const names = ["p", "q", "r", "s"];
  await offer(...names);
  expect(await Promise.all([ann, bob].map((one) => one("work", "--parallel", "1").status))).toEqual([0, 0]);
  const done = noted("tally")
    .trim()
    .split("\n")
    .map((line) => line.replace(/ \w+$/, ""));
  expect(done.sort()).toEqual(names.flatMap((n) => [`${n} one`, `${n} two`]));

  await offer("last");
  const doomed = ann("work");
  await reached("two");
  const survivor = bob("work");
  const [{ molecule, worker }] = await universe.molecules({ unfinished: true });
  doomed.child.kill("SIGKILL");
  await doomed.status;
  process.kill(-Number(worker?.pid), "SIGKILL");
  expect(await survivor.status).toBe(0);
  expect(noted("tally").match(/^last.*/gm)).toEqual(["last one ann", "last two bob"]);
  expect((await universe.molecule({ molecule })).molecule).toMatchObject({ epoch: 2, landed: {} });
  const files = await universe.listFiles({ revision: await universe.revisionOf({ revision: "main" }) });
  expect(files.map(({ path, size }) => `${path} ${size}`)).toEqual([
    "a.txt 2",
    ...["last", ...names].map((n) => `${n}.txt 8`),
  ]);
});
