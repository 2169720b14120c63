// One contract, on every engine and over HTTP. They are in one file so that PGlite starts once.
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, describe, onTestFinished, type TestContext } from "vitest";
import { openRemoteUniverse } from "../remote/client.ts";
import type { Depot } from "../store/depot.ts";
import { openDepot } from "../store/open-depot.ts";
import { depotContract } from "../testing/contract/depot.ts";
import { universeContract } from "../testing/contract/index.ts";
import { newId, openPgliteDepot, realDatabases } from "../testing/postgres.ts";
import { testServer } from "../testing/server.ts";
import { universeOver } from "./local.ts";

const newDatabase = realDatabases();
const data = mkdtempSync(join(tmpdir(), "cosm-test-"));
afterAll(() => rmSync(data, { recursive: true, force: true }));

const ENGINES: [string, (context: TestContext) => Promise<Depot>][] = [
  ["SQLite", () => openDepot({ data })],
  ["PGlite", openPgliteDepot],
  ["PostgreSQL", async (context) => openDepot({ database: await newDatabase(context) })],
];

describe.each(ENGINES)("on %s", (_, open) => {
  let depot: Depot | undefined;
  const depotOf = async (context: TestContext) => {
    depot ??= await open(context);
    return depot;
  };
  afterAll(() => depot?.close());

  describe("a depot", () => depotContract(depotOf));

  describe("a universe", () =>
    universeContract(async (context, record) => {
      const universe = await universeOver(await (await depotOf(context)).createStore(newId()));
      onTestFinished(() => universe.close());
      await record(universe);
      return universe;
    }));
});

describe("over HTTP, a universe", () =>
  universeContract(async (_, record) => {
    const { hub, url, token: make } = await testServer();
    const grants = [{ universe: "shop", level: "write" as const, verifier: true }];
    const { token } = await make({ name: "admin", admin: true, grants });
    const id = await hub.stage("admin");
    await record(await universeOver(await hub.staged(id, "admin")));
    await hub.publish(id, "shop");
    const universe = await openRemoteUniverse(`${url}/shop`, { token });
    onTestFinished(() => universe.close());
    return universe;
  }));
