// Real processes at one symbol. Their history is checked afterwards, and must hold however they were scheduled.
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { initUniverse } from "../index.ts";
import { COSM, COUNTING_AGENT, start } from "../testing/processes.ts";
import { scratch, seatAt } from "../testing/repository.ts";

const countOf = (value: number) => `def count():\n    return ${value}\n`;

interface Entry {
  agent: string;
  event: string;
  token: number;
  value: number;
  revision: string;
}

async function startCounting(manners: Record<string, "leasing" | "hopeful">, rounds: number) {
  const [root, file] = [scratch({ "count.py": countOf(0) }), join(scratch(), "history")];
  await start(root, [process.execPath, COSM, "init"]).ended;
  const agents = Object.entries(manners).map((words) =>
    start(root, [process.execPath, COUNTING_AGENT, ...words, String(rounds), file]),
  );
  const history = (): Entry[] =>
    (existsSync(file) ? readFileSync(file, "utf8") : "")
      .split("\n")
      .slice(0, -1)
      .map((line) => JSON.parse(line));
  return { root, agents, history };
}

test("there are never two holders, tokens grow, no update is lost and every writer finishes", async () => {
  const manners = { ann: "leasing", ben: "leasing", cat: "leasing", dan: "hopeful", eve: "hopeful" } as const;
  const rounds = 8;
  const { root, agents, history } = await startCounting(manners, rounds);
  for (const { ended } of agents) expect(await ended).toMatchObject({ status: 0, stderr: "" });
  const entries = (...events: string[]) => history().filter(({ event }) => events.includes(event));

  const grants = entries("granted");
  expect(grants).toHaveLength(3 * rounds);
  expect(entries("granted", "releasing").map(({ agent }) => agent)).toEqual(
    grants.flatMap(({ agent }) => [agent, agent]),
  );
  const tokens = grants.map(({ token }) => token);
  expect(tokens).toEqual([...new Set(tokens)].sort((left, right) => left - right));

  const writes = entries("wrote").sort((left, right) => left.value - right.value);
  expect(writes.map(({ value }) => value)).toEqual(Array.from({ length: 5 * rounds }, (_, at) => at + 1));
  const alice = await seatAt(root);
  const { revisions } = await alice.run("log", { limit: 1000 });
  expect(revisions.reverse().slice(1)).toMatchObject(
    writes.map(({ agent, revision }) => ({ agent_id: agent, revision })),
  );
  expect(alice.read("count.py")).toBe(countOf(5 * rounds));
  expect((await alice.run("fsck")).problems).toEqual([]);
});

test("a backup taken while others write holds all that was acknowledged, and killing them loses none", async () => {
  const { root, agents, history } = await startCounting({ ann: "hopeful", ben: "hopeful" }, 1_000_000);
  const acknowledged = () => Math.max(0, ...history().map(({ value = 0 }) => value));
  const countIn = async (folder: string) => {
    const alice = await seatAt(folder);
    expect(await alice.changes()).toEqual([]);
    expect((await alice.run("fsck")).problems).toEqual([]);
    const { length } = (await alice.run("log", { limit: 1_000_000 })).revisions;
    expect(alice.read("count.py")).toBe(countOf(length - 1));
    return length - 1;
  };
  await vi.waitUntil(() => acknowledged() >= 5, { timeout: 100_000 });
  const [before, from, restored] = [acknowledged(), join(scratch(), "backup.db"), scratch()];
  expect(await start(root, [process.execPath, COSM, "backup", from]).ended).toMatchObject({ status: 0 });
  for (const { stderr } of await Promise.all(agents.map(({ kill }) => kill()))) expect(stderr).toBe("");

  await initUniverse(restored, { from });
  expect(await countIn(restored)).toBeGreaterThanOrEqual(before);
  expect(await countIn(root)).toBeGreaterThanOrEqual(acknowledged());
});
