// A revision may come from a stranger, whose cosm need not have checked anything.
import { existsSync, mkdirSync, readdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { initUniverse } from "../index.ts";
import { sha256 } from "../model/hash.ts";
import { storeContents } from "../store/contents.ts";
import { storeRevision } from "../store/revisions.ts";
import { openSqliteStore } from "../store/sqlite.ts";
import { type Folder, type TreeEntry, Trees } from "../store/trees.ts";
import { universeFile } from "../testing/database.ts";
import { filesUnder } from "../testing/folders.ts";
import { refusal, type Seat, scratch, seatAt } from "../testing/repository.ts";
import { headOf } from "../universe/refs.ts";

const PLANTED = { kind: "file", hash: sha256("planted") } as const;
const LINK_OUT = { kind: "link", hash: sha256("../outside") } as const;

async function workspaceBesideOutside() {
  const top = scratch({ "work/own.txt": "own\n", "outside/theirs.txt": "theirs\n" });
  await initUniverse(join(top, "work"));
  return { top, alice: await seatAt(join(top, "work")) };
}

/** Moves the trunk to a revision with `files` added, and with `names` put in its top folder just as they are. */
async function plant({ root }: Seat, files: string[], names: [string, TreeEntry][] = []) {
  const store = await openSqliteStore(universeFile(root));
  await store.write(async (db) => {
    const contents = ["planted", "../outside"].map((text) => ({
      hash: sha256(text),
      bytes: Buffer.from(text),
      cuts: [],
    }));
    await storeContents(db, contents);
    const drafts = new Map<string, Folder>();
    const [trees, head] = [new Trees(db, drafts), await headOf(db, "main")];
    const draft = await trees.update(
      head.tree,
      [...files, "fine.txt"].map((path) => [path, PLANTED]),
    );
    drafts.set("unchecked", new Map([...(drafts.get(draft) ?? []), ...names]));
    const tree = await trees.update("unchecked", [["fine.txt", PLANTED]]);
    await trees.store(tree);
    const { hash } = await storeRevision(db, { ...head, tree, parents: [head.hash], agent: "stranger" });
    await db.updateTable("branches").set({ revision: hash }).execute();
  });
  await store.close();
}

const plantedUnder = (top: string) =>
  Object.entries(filesUnder(top)).flatMap(([path, text]) => (text === "planted" ? [path] : []));

test.each([
  "../outside/theirs.txt",
  "a/../../escaped",
  "./here",
  "/rooted",
  ".git/hooks/run",
  "deep/.GiT/config",
  ".cosm/planted",
  ".git. /config",
  "GIT~1/config",
  ".g\u200cit/config",
  ".git::$INDEX_ALLOCATION/config",
  "a\\.git\\config",
  "nul\0byte",
])("%j is written neither by materialize nor by following", async (path) => {
  const { top, alice } = await workspaceBesideOutside();
  await plant(alice, [path]);
  await refusal(alice.run("materialize", { dir: join(top, "copy") }), "unsafe_path");
  expect(existsSync(join(top, "copy"))).toBe(false);
  await alice.universe.fsck({ repair: true });
  expect(await alice.changes()).toEqual([]);
  expect(plantedUnder(top)).toEqual(["work/fine.txt"]);
});

test("a name that is too long for this file system holds back only its own file", async () => {
  const { top, alice } = await workspaceBesideOutside();
  await plant(alice, ["n".repeat(300)]);
  expect(await alice.changes()).toEqual([]);
  expect(plantedUnder(top)).toEqual(["work/fine.txt"]);
});

describe.skipIf(process.platform === "win32")("where links can be made, nothing is written through", () => {
  test("a link in the workspace", async () => {
    const { top, alice } = await workspaceBesideOutside();
    alice.write({ ".gitignore": "door\n" });
    symlinkSync("../outside", join(alice.root, "door"));
    await plant(alice, ["door/new.txt", "door/theirs.txt"]);
    await alice.run("status");
    expect(plantedUnder(top)).toEqual(["work/fine.txt"]);
  });

  test("a link that the same revision brings", async () => {
    const { top, alice } = await workspaceBesideOutside();
    await plant(
      alice,
      [],
      [
        ["door", LINK_OUT],
        ["door/new.txt", PLANTED],
      ],
    );
    mkdirSync(join(top, "copy"));
    await expect(alice.run("materialize", { dir: join(top, "copy") })).rejects.toMatchObject({
      code: expect.stringMatching(/unsafe_path|damaged/),
    });
    expect(readdirSync(join(top, "copy"))).toEqual([]);
    // Such a tree is malformed, so the command may as well fail.
    await Promise.allSettled([alice.run("status"), alice.run("status")]);
    expect(filesUnder(join(top, "outside"))).toEqual({ "theirs.txt": "theirs\n" });
  });
});
