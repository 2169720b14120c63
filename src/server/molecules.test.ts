import { expect, onTestFinished, test } from "vitest";
import { chainProblem, seal } from "../model/molecules/chain.ts";
import { workerName } from "../model/molecules/names.ts";
import type { Move } from "../model/molecules/shapes.ts";
import { SILENCE_MS } from "../model/molecules/states.ts";
import { openRemoteUniverse } from "../remote/client.ts";
import { openDepot } from "../store/open-depot.ts";
import { chainOf, ID, LANDED, nucleated, recorded, stepOf, tackled, worked } from "../testing/contract/moves.ts";
import { universeFile, withDatabase } from "../testing/database.ts";
import { realDatabases } from "../testing/postgres.ts";
import { serving } from "../testing/remote.ts";
import { refusal, repository, scratch } from "../testing/repository.ts";
import { grant, type TestServer, testServer } from "../testing/server.ts";
import { openLocalUniverse } from "../universe/local.ts";
import { copyDepot } from "./copy-depot.ts";

const newDatabase = realDatabases();
const NEXT = "mol-0000000b";
const SMALL = { "a.txt": "a\n" };

/** A token's holder, in one universe. */
async function member(server: TestServer, name: string, grants: ReturnType<typeof grant>, at = grants[0].universe) {
  const { token, run } = await server.token({ name, grants });
  const universe = await openRemoteUniverse(`${server.url}/${at}`, { token });
  onTestFinished(() => universe.close());
  const append = (molecule: string, ...moves: Move[]) => universe.appendMoves({ agent: name, molecule, moves });
  return { universe, append, run, name };
}

test("a lost worker's leases end, though they were taken with another token", async () => {
  const server = await testServer();
  await server.seed("shop", { "a.txt": "a\n", "b.txt": "b\n" });
  const [ann, bob] = [await member(server, "ann", grant("write")), await member(server, "bob", grant("write"))];
  await ann.append(ID, nucleated(), tackled(1));
  const lease = (agent: string, target: string) =>
    ann.universe.acquireLeases({ agent, at: { branch: "main" }, targets: [target], ttlSeconds: 600, intent: "" });
  await lease(workerName(ID, 1), "a.txt");
  await lease("ann", "b.txt");
  await ann.append(ID, recorded(1, "one"));
  expect(await bob.universe.listLeases()).toHaveLength(2);
  await bob.append(ID, { event: "worker_lost", epoch: 1, reason: "Silent" }, tackled(2));
  expect(await bob.universe.listLeases()).toMatchObject([{ agent_id: "ann" }]);
});

test("a token writes only as its own agents and workers", async () => {
  const server = await testServer();
  await server.seed("shop", SMALL);
  const [ann, bob] = [await member(server, "ann", grant("write")), await member(server, "bob", grant("write"))];
  const reader = await member(server, "rob", grant("read"));
  await refusal(reader.append(ID, nucleated()), "forbidden");
  await refusal(bob.universe.appendMoves({ agent: "ann", molecule: ID, moves: [nucleated()] }), "forbidden");
  await refusal(bob.universe.importMolecule({ agent: "bob", events: chainOf([nucleated()], "ann") }), "forbidden");
  await refusal(bob.append(ID, { event: "queued", extra: 1 } as Move, { event: "tackled" } as Move), "usage");

  await ann.append(ID, nucleated(), tackled(1));
  const moves = [recorded(1, "one")];
  const asWorker = { agent: workerName(ID, 1), molecule: ID, moves };
  await refusal(bob.universe.appendMoves(asWorker), "forbidden");
  for (const other of [bob, reader]) await refusal(other.universe.heartbeat({ molecule: ID, epoch: 1 }), "forbidden");
  const { events: added } = await ann.universe.appendMoves(asWorker);
  const { events } = await reader.universe.molecule({ molecule: ID });
  expect([added[0].agent_id, added, chainProblem(events)]).toEqual([`ann/${ID}/1`, events.slice(2), undefined]);
  expect((await bob.universe.importMolecule({ agent: "bob", events })).events).toEqual([]);

  const { molecule } = await bob.append(ID, { event: "worker_lost", epoch: 1, reason: "Silent" }, tackled(2, "ann"));
  expect(molecule.worker?.name).toBe("bob/ann");
  await refusal(ann.universe.appendMoves({ ...asWorker, moves: [recorded(1, "two")] }), "stale");
});

test("on PostgreSQL, claimers on two servers take each molecule once, and a silent worker's once more", async (context) => {
  const database = await newDatabase(context);
  const servers: TestServer[] = [];
  for (const depot of [await openDepot({ database }), await openDepot({ database })]) {
    onTestFinished(() => depot.close());
    servers.push(await testServer({ depot }));
  }
  const { store } = await servers[0].seed("shop", SMALL);
  const claimers = await Promise.all(
    Array.from({ length: 12 }, (_, at) => member(servers[at % 2], `machine${at}`, grant("write"))),
  );
  const ids = Array.from({ length: 20 }, (_, at) => `mol-${String(at).padStart(8, "0")}`);
  for (const id of ids) await claimers[0].append(id, nucleated(), { event: "queued" });

  const claimAll = async ({ universe, append, name }: (typeof claimers)[number]) => {
    const won: string[] = [];
    for (const { molecule, state, epoch, silent_ms } of await universe.molecules({ unfinished: true })) {
      if (state !== "queued" && (silent_ms ?? 0) < SILENCE_MS) continue;
      const lost: Move[] = state === "running" ? [{ event: "worker_lost", epoch, reason: "Silent" }] : [];
      await append(molecule, ...lost, tackled(epoch + 1, name)).then(
        () => won.push(molecule),
        (error) => expect(error.code).toBe("stale"),
      );
    }
    return won;
  };
  const first = await Promise.all(claimers.map(claimAll));
  expect(first.flat().sort()).toEqual(ids);

  await store.write((db) =>
    db
      .updateTable("molecules")
      .set((row) => ({ heard_at: row("heard_at", "-", SILENCE_MS) }))
      .execute(),
  );
  const holderOf = (id: string) => claimers[first.findIndex((won) => won.includes(id))];
  for (const id of ids.slice(5)) await holderOf(id).universe.heartbeat({ molecule: id, epoch: 1 });
  expect((await Promise.all(claimers.map(claimAll))).flat().sort()).toEqual(ids.slice(0, 5));
  await refusal(holderOf(ids[0]).append(ids[0], recorded(1, "one")), "stale");
  expect((await claimers[0].universe.fsck({ skipIndex: true })).problems).toEqual([]);
});

test("molecules go with a push, a backup and a copy of the server; forged ones do not go", async () => {
  const [site, alice] = [await serving(), await repository(SMALL)];
  const [file, events] = [universeFile(alice.root), chainOf([nucleated(), ...worked()])];
  const local = await openLocalUniverse(file);
  await local.importMolecule({ agent: "alice", events }).finally(() => local.close());
  withDatabase(file, (database) => database.exec("update molecules set state = 'queued'"));
  await refusal(alice.run("push", { url: site.url }), "invalid");
  await alice.run("fsck", { repair: true });
  await alice.run("push", { url: site.url });

  const [backup, data] = [`${scratch()}/backup.db`, scratch()];
  await (await site.open()).backup({ file: backup });
  const restored = await openLocalUniverse(backup);
  onTestFinished(() => restored.close());
  const depot = await openDepot({ data });
  expect((await copyDepot(site.server.depot, depot).finally(() => depot.close())).problems).toEqual([]);
  const copied = await (await testServer({ data })).hub.find("acme/shop");
  for (const universe of [restored, copied?.universe])
    expect((await universe?.molecule({ molecule: ID }))?.events).toEqual(events);
});

/** `shop` uses `vault`. Ann works in the one and reads the other, Olga is the other's admin, and each has a blind spot. */
async function linked() {
  const server = await testServer();
  for (const name of ["shop", "vault", "apart"]) await server.seed(name, SMALL);
  await server.admin.run("shop", "link.add", { universe: "vault" });
  return {
    server,
    ann: await member(server, "ann", [...grant("write"), ...grant("read", "vault", "apart")]),
    bob: await member(server, "bob", grant("write")),
    olga: await member(server, "olga", grant("admin", "vault")),
    will: await member(server, "will", grant("write", "vault")),
  };
}

type Member = Awaited<ReturnType<typeof member>>;

const everythingToldTo = async ({ universe }: Member) => {
  const listed = await universe.molecules({});
  const read = await Promise.all(listed.map(({ molecule }) => universe.molecule({ molecule })));
  return JSON.stringify([listed, read, await universe.events({ after: 0 })]);
};

test("a molecule waits on one in a linked universe, of which other readers learn nothing", async () => {
  const { ann, bob, will } = await linked();
  await will.append(ID, nucleated());
  const needing = (need: string) => nucleated({ needs: [need] });
  const [hidden, missing] = await Promise.all(
    ["vault", "absent"].map((name) => refusal(bob.append(NEXT, needing(`${name}:${ID}`)), "not_found")),
  );
  expect(`${hidden.message} ${hidden.hint}`.replaceAll("vault", "absent")).toBe(`${missing.message} ${missing.hint}`);
  await refusal(ann.append(NEXT, needing(`apart:${ID}`)), "not_found");
  await refusal(ann.append(NEXT, needing("vault:ffff")), "not_found");

  await ann.append(NEXT, needing("vault:0000"));
  const waits = async ({ universe }: Member) => (await universe.molecules({}))[0].waiting_on;
  expect(await waits(ann)).toMatchObject([{ universe: "vault", molecule: ID, state: "pending" }]);
  await will.append(ID, ...worked(), LANDED);
  expect([await waits(ann), await waits(bob)]).toMatchObject([[], [{ state: "unknown" }]]);
  expect(await everythingToldTo(bob)).not.toContain("vault");
});

test("a handed molecule runs only once an admin accepts it, and what needs it goes on when it lands", async () => {
  const { ann, bob, olga, will } = await linked();
  await ann.append(ID, nucleated({ target: "elsewhere" }));
  await ann.append(NEXT, nucleated({ needs: [ID] }));
  await refusal(bob.run("shop", "fleet.hand", { molecule: ID, universe: "vault" }), "not_found");
  await refusal(ann.run("shop", "fleet.hand", { molecule: NEXT, universe: "vault" }), "invalid");
  await refusal(ann.append(ID, { event: "handed", to: "u1", as: ID }), "forbidden");
  const { as = "" } = await ann.run("shop", "fleet.hand", { molecule: ID, universe: "vault" });
  expect((await ann.run("shop", "fleet.hand", { molecule: ID, universe: "vault" })).as).toBe(as);
  await refusal(ann.append(ID, { event: "hand_answered", outcome: "landed", reason: "", verified: true }), "forbidden");

  expect((await olga.run("vault", "fleet.inbox")).offers).toMatchObject([
    { molecule: as, from: null, by: "ann", spec: nucleated().spec },
  ]);
  const added: Move = { event: "step_added", step: stepOf("more"), reason: "" };
  for (const move of [tackled(1), added, { event: "thawed" } as const]) await refusal(will.append(as, move), "invalid");
  await refusal(will.append(as, { event: "accepted" }), "forbidden");
  await refusal(will.run("vault", "fleet.accept", { molecule: as }), "forbidden");
  const { events } = await will.universe.molecule({ molecule: as });
  const forged = [...events, seal(events[0], { event: "accepted" }, "will", events[0].time)];
  await refusal(will.universe.importMolecule({ agent: "will", events: forged }), "forbidden");

  await olga.run("vault", "fleet.accept", { molecule: as });
  expect(await ann.universe.molecule({ molecule: ID })).toMatchObject({
    handed_to: "vault",
    molecule: { state: "frozen", handed: { outcome: "accepted" } },
  });
  await will.append(as, ...worked(), LANDED);
  const told = (await bob.universe.events({ after: 0 })).events.at(-1)?.signal.payload.snapshot;
  expect(told).toMatchObject({ event: "molecule.hand_answered", outcome: "landed" });
  expect(await bob.universe.molecules({})).toMatchObject([{ state: "completed" }, { waiting_on: [] }]);
  expect(await everythingToldTo(bob)).not.toMatch(/vault|olga|will/);
  expect(await everythingToldTo(will)).not.toContain("shop");
});

test("a declined molecule comes back with the reason, and a collapsed one leaves the inbox", async () => {
  const { ann, olga } = await linked();
  await ann.append(ID, nucleated());
  const hand = () => ann.run("shop", "fleet.hand", { molecule: ID, universe: "vault" });
  await olga.run("vault", "fleet.decline", { molecule: (await hand()).as ?? "", reason: "Not now" });
  expect(await ann.universe.molecules({})).toMatchObject([{ is_stuck: true, reason: "Declined: Not now" }]);
  await hand();
  expect((await olga.run("vault", "fleet.inbox")).offers).toHaveLength(1);
  await ann.append(ID, { event: "collapsed", reason: "Never mind" });
  expect((await olga.run("vault", "fleet.inbox")).offers).toEqual([]);
});

test("a handing that a crash cut short is finished by the next read, but only across a link", async () => {
  const { server, ann, olga } = await linked();
  const shop = await server.hub.find("shop");
  for (const [molecule, name] of [
    [ID, "vault"],
    [NEXT, "apart"],
  ]) {
    const to = (await server.hub.links?.idOf(name)) ?? "";
    await shop?.universe.appendMoves({ agent: "ann", molecule, moves: [nucleated(), { event: "handed", to, as: ID }] });
  }
  const [, listed] = await Promise.all([ann.universe.molecules({}), ann.universe.molecules({})]);
  expect(listed.map(({ handed }) => handed?.outcome)).toEqual(["offered", "declined"]);
  expect((await olga.run("vault", "fleet.inbox")).offers).toMatchObject([{ molecule: ID, by: "ann" }]);
  expect((await ann.run("apart", "molecule.list")).total).toBe(0);
});
