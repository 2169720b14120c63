// The built program in a git checkout, killed before each of its changes in turn.
import { expect, test } from "vitest";
import { checkout, clean, withPlainGit } from "../../testing/checkout.ts";
import { COSM, KILL_AT_CHANGE, start } from "../../testing/processes.ts";
import { taxOf } from "../../testing/repository.ts";

withPlainGit();

test("a killed git commit, and the following before and after it, are finished by the next", async () => {
  let kills = 0;
  for (let isKilled = true; isKilled; kills++) {
    const alice = await checkout();
    await alice.edit("tax", taxOf(5));
    alice.git("switch", "-qc", "fix");
    const command = [process.execPath, "--import", KILL_AT_CHANGE, COSM, "git", "commit"];
    const { status, stderr } = await start(alice.root, command, { KILL_AT: String(kills + 1) }).ended;
    expect(stderr).toBe("");
    isKilled = status !== 0;
    await alice.run("git.commit");
    expect([alice.git("log", "--format=%s"), alice.git("status", "--porcelain")]).toEqual(["Change tax\nStart", ""]);
    expect(await alice.standing()).toEqual({ ...clean, branch: "fix" });
  }
  expect(kills).toBeGreaterThan(5);
}, 180_000);
