import { expect, test } from "vitest";
import type { Grant } from "../../universe/requests.ts";
import type { Universe } from "../../universe/universe.ts";
import { refusal } from "../repository.ts";
import { addresses, alice, bob, PATH, recording, type Seed, TAX, taxEdit } from "./harness.ts";

const asking = (agent: string, target = TAX, ttlSeconds = 600) => ({ agent, targets: [target], ttlSeconds });

async function ticketOf(universe: Universe, agent: string) {
  return ((await universe.acquireLeases({ ...asking(agent), wait: {} })) as { ticket: number }).ticket;
}

export function leasingContract(seed: Seed) {
  test("grants a lease to one of many who ask at once", async (context) => {
    const universe = await seed(context, recording());
    const outcomes = await Promise.allSettled(
      Array.from({ length: 12 }, (_, at) => universe.acquireLeases(asking(`a${at}`))),
    );
    const codes = outcomes.map((one) => (one.status === "fulfilled" ? "granted" : one.reason.code));
    expect(codes.toSorted()).toEqual(["granted", ...Array(11).fill("leased")]);
    expect(await universe.listLeases()).toMatchObject([{ agent_id: `a${codes.indexOf("granted")}` }]);
    await refusal(universe.write(taxEdit(5)), "leased");
  });

  test("a lease covers what is inside it, and is renewed, released or broken", async (context) => {
    const universe = await seed(context, recording());
    const { leases } = (await universe.acquireLeases(asking("alice", "Cart.total", 60.5))) as Grant;
    for (const around of ["Cart", PATH]) await refusal(universe.acquireLeases(asking("bob", around)), "leased");
    expect(addresses(((await universe.acquireLeases(asking("bob"))) as Grant).overlaps)).toEqual(addresses(leases));
    const [renewed] = await universe.renewLeases({ ...alice, targets: [], ttlSeconds: 900 });
    expect(renewed.token).toBe(leases[0].token);
    expect(Date.parse(renewed.expires_at) - Date.parse(leases[0].expires_at)).toBeGreaterThan(800_000);
    await refusal(universe.releaseLeases({ ...alice, targets: [TAX] }), "leased");
    expect(await universe.releaseLeases({ ...alice, targets: ["total"] })).toHaveLength(1);
    await universe.acquireLeases(asking("bob", "Cart"));
    await refusal(universe.acquireLeases(asking("alice", "Cart.size")), "leased");
    expect(await universe.breakLeases({ ...alice, targets: [], holder: "bob" })).toHaveLength(2);
    expect(await universe.listLeases()).toEqual([]);
  });

  test("serves waiters in order, after a release, an expiry or a waiter's leaving", async (context) => {
    const universe = await seed(context, recording());
    await universe.acquireLeases(asking("alice"));
    const tickets: number[] = [];
    for (const agent of ["bob", "carol", "dave"]) tickets.push(await ticketOf(universe, agent));
    const turnOf = (at: number, timeoutMs = 60_000) => universe.awaitTurn({ ticket: tickets[at], timeoutMs });
    const [bobs, daves] = [turnOf(0), turnOf(2)];
    await refusal(turnOf(1, 1), "leased");
    await universe.releaseLeases({ ...alice, targets: [] });
    await bobs;
    await refusal(universe.acquireLeases(asking("erin")), "leased");
    const granted = await universe.acquireLeases({ ...asking("bob", TAX, 0.2), wait: { ticket: tickets[0] } });
    expect(granted).toMatchObject({ leases: [{ agent_id: bob.agent }] });
    await daves;
    const last = await universe.acquireLeases({ ...asking("dave"), wait: { ticket: tickets[2] } });
    expect(last).toMatchObject({ leases: [{ agent_id: "dave", token: 3 }] });
  });
}
