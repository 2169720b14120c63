import { existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { cosm } from "../../testing/cli.ts";
import { newFleet } from "../../testing/fleet.ts";
import { scratch } from "../../testing/repository.ts";
import { makeMembers, membersOf } from "./mission.ts";
import { readMission } from "./mission-file.ts";

const FORMULA = 'name = "say"\n[variables.word]\n[[steps]]\nid = "say"\ncommand = ["echo", "{{word}}"]\n';
const MISSION = `name = "talk"

[[molecules]]
id = "first"
formula = "./say.toml"
variables.word = "one"

[[molecules]]
id = "second"
formula = "./say.toml"
needs = ["first"]
variables.word = "two"
`;

async function missionFleet() {
  const made = await newFleet();
  const file = join(scratch({ "say.toml": FORMULA }), "talk.toml");
  const save = (text: string) => writeFileSync(file, text);
  const makeOf = async (text: string) => {
    save(text);
    const members = await membersOf(made.fleet, readMission(file, made.seat.root));
    await makeMembers(made.fleet, members);
    return members.map(({ molecule }) => molecule.molecule);
  };
  return { ...made, file, save, makeOf, all: () => made.fleet.universe.molecules({}) };
}

test("a fault is refused with its line, and nothing is made", async () => {
  const { makeOf, all } = await missionFleet();
  for (const [from, to, message] of [
    ['["first"]', '["frist"]', "line 11: molecule second needs frist, which is an unknown molecule"],
    ['["first"]', '["mol-00000000"]', "line 11: molecule second: No molecule named mol-00000000"],
    ['word = "one"', 'word = "one"\nneeds = ["second"]', "line 7: a cycle: first needs second needs first"],
    ['["first"]', '["money:mol-00000000"]', "line 11: molecule second: "],
    ['id = "second"', 'id = "first"', "line 9: molecule first is there twice"],
    ["needs =", "need =", "line 11: unknown key need"],
    ['"./say.toml"\nneeds', '"sya"\nneeds', "line 10: molecule second: No formula named sya"],
    ['variables.word = "two"', "", "line 8: molecule second: "],
    ['word = "two"', 'word = "two"\nvariables.wrod = 1', "line 12: molecule second: "],
    ['word = "two"', "word = two", "line 12: "],
    ['word = "two"', `word = "ghp_${"aB3dE6gH9".repeat(4)}"`, "line 12: molecule second: "],
    ['"talk"', '"talk"\nparallel = 0', "line 2: parallel"],
    ['"talk"', '"talk"\non = "nowhere"', "line 2: "],
  ]) {
    await expect.soft(makeOf(MISSION.replace(from, to)), to).rejects.toThrow(message);
    expect.soft(await all(), to).toEqual([]);
  }
});

test("it finds its molecules again, however the file is saved, and remakes only those that changed unbegun", async () => {
  const { fleet, makeOf, run, read } = await missionFleet();
  const [first, second] = await makeOf(MISSION);
  expect(await makeOf(`\uFEFF${MISSION.replaceAll("\n", " \t\r\n")}`)).toEqual([first, second]);
  await run(first);
  const [same, other] = await makeOf(MISSION.replace("one", "1").replace("two", "2"));
  expect([same, (await read(second)).state]).toEqual([first, "collapsed"]);
  expect((await read(other)).spec).toMatchObject({ needs: [first], variables: { word: "2" } });
  expect(fleet.notices).toEqual([expect.stringContaining("first has changed since")]);
});

test("--dry-run gives the order, and makes nothing", async () => {
  const { seat, file, save, all } = await missionFleet();
  save(MISSION);
  expect(cosm(seat.root, ["fleet", "run", file, "--dry-run", "--json"]).json().molecules).toMatchObject([
    { name: "first", wave: 1, reasons: [] },
    { name: "second", wave: 2, reasons: ["Needs first"] },
  ]);
  expect([await all(), existsSync(join(seat.root, ".fleet"))]).toEqual([[], false]);
});
