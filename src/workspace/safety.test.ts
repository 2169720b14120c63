// Unrecorded work is never lost, also where cosm does not look.
import { join } from "node:path";
import { expect, test } from "vitest";
import { filesUnder } from "../testing/folders.ts";
import { member, refusal, repository, seatAt } from "../testing/repository.ts";

const FILES = { ".gitignore": "local*\n", "notes.txt": "notes\n" };

test("an ignored file is not written over by one that lands with its name", async () => {
  const alice = await repository(FILES);
  const bob = await member(alice, "bob");
  alice.write({ "local.env": "PORT=1\n" });
  bob.write({ ".gitignore": "", "local.env": "PORT=2\n" });
  await bob.commit();
  await bob.run("land");
  await alice.run("status");
  expect(filesUnder(alice.root)).toEqual({ ...FILES, ".gitignore": "", "local.env": "PORT=1\n" });
});

test("an ignored file is not written over by add", async () => {
  const alice = await repository({ ...FILES, "local.py": "mine = 1\n" });
  await refusal(alice.run("add", { path: "local.py", source: "other = 2\n", intent: "Add" }), "exists");
  expect(alice.read("local.py")).toBe("mine = 1\n");
});

test("a folder of new work is not written over by a file that lands with its name", async () => {
  const alice = await repository(FILES);
  const bob = await member(alice, "bob");
  alice.write({ "plans/mine.txt": "mine\n" });
  bob.write({ plans: "a file\n" });
  await bob.commit();
  await bob.run("land");
  expect(await alice.changes()).toEqual(["added plans/mine.txt"]);
  expect(alice.read("plans/mine.txt")).toBe("mine\n");
});

test("removing a workspace does not delete another that is in an ignored folder of it", async () => {
  const alice = await repository(FILES);
  const bob = await member(alice, "bob");
  const { path } = await bob.run("workspace.create", { name: "inner", dir: join(bob.root, "local", "inner") });
  const inner = await seatAt(path);
  inner.write({ "work.txt": "unrecorded\n" });
  await expect(alice.run("workspace.remove", { name: "bob" })).rejects.toThrow("inner");
  expect(inner.read("work.txt")).toBe("unrecorded\n");
});
