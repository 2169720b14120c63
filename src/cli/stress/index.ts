// `cosm stress`: agents compete on a scratch copy of a universe, some are killed, and the result is checked for losses.
import { randomUUID } from "node:crypto";
import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { groupBy, unique } from "../../model/collections.ts";
import { CosmError } from "../../model/errors.ts";
import { plural } from "../../model/text.ts";
import { openLocalUniverse } from "../../universe/local.ts";
import type { Universe } from "../../universe/universe.ts";
import { openHome } from "../../workspace/home.ts";
import { runCosm } from "../child-process.ts";
import { colours, columns, plain } from "../terminal.ts";
import { Agent, type Arena } from "./agent.ts";
import { auditMarks } from "./audit.ts";
import { chooseTargets, type Target } from "./targets.ts";

export interface StressOptions {
  universeFile: string;
  agents: number;
  seconds: number;
  /** The share of edits that are given an instant at which to be killed. One that ends sooner escapes. */
  killRate: number;
  /** Fixes each agent's choices, though not how the system interleaves them. */
  seed: number;
}

export interface StressReport {
  /** Nothing was lost, and nothing else went wrong. */
  ok: boolean;
  agents: number;
  /** As measured: the agents finish the round that they are in when time is up. */
  seconds: number;
  seed: number;
  symbols: string[];
  acknowledged: number;
  /** The acknowledged edits, and those that were killed after their transaction. */
  landed: number;
  landed_per_second: number;
  waits: number;
  longest_wait_seconds: number;
  /** Refused edits, by error code. */
  refusals: Record<string, number>;
  kills: number;
  lost: string[];
  problems: string[];
  /** The scratch copy, which is kept only when something went wrong. */
  kept?: string;
}

async function withUniverse<Result>(file: string, use: (universe: Universe) => Promise<Result>): Promise<Result> {
  const universe = await openLocalUniverse(file);
  return use(universe).finally(() => universe.close());
}

async function makeCopy(universeFile: string, backup: string, folder: string): Promise<Target[]> {
  const original = await openHome(universeFile);
  await original.backup({ file: backup }).finally(() => original.close());
  const targets = await withUniverse(backup, async (copy) => {
    // Real agents' leases came with the copy, where nobody would ever release them.
    for (const holder of unique((await copy.listLeases()).map((lease) => lease.agent_id)))
      await copy.breakLeases({ agent: "stress", targets: [], holder });
    await copy.configure({ agent: "stress", requestId: randomUUID(), settings: { "trunk.protected": false } });
    return chooseTargets(copy);
  });
  mkdirSync(folder);
  const { status, output } = await runCosm(["init", "--from", backup], { cwd: folder });
  if (status === 0) return targets;
  throw new CosmError("io", `The scratch copy could not be made: ${output.trim()}`, "Check the universe: cosm fsck");
}

/** As Latin-1, in which every byte is a character of its own, so that comparing the texts compares the bytes. */
function readTargets({ folder, targets }: Arena): Map<string, string> {
  const read = (file: string): string => (existsSync(file) ? readFileSync(file, "latin1") : "");
  return new Map(targets.map(({ path }) => [path, read(join(folder, path))]));
}

/** `status` also finishes any write that a kill cut short, as the next command after a crash does. */
async function healthProblems(cwd: string): Promise<string[]> {
  const status = await runCosm(["status", "--json"], { cwd });
  const fsck = await runCosm(["fsck"], { cwd });
  const isClean = status.status === 0 && JSON.parse(status.stdout).changes.length === 0;
  return [
    ...(isClean ? [] : [`The files differ from the universe: ${status.output.trim()}`]),
    ...(fsck.status === 0 ? [] : [`fsck failed: ${fsck.output.trim()}`]),
  ];
}

const rounded = (value: number): number => Math.round(value * 100) / 100;

async function compete(folder: string, targets: Target[], options: StressOptions): Promise<StressReport> {
  const { agents, seed, killRate } = options;
  const began = Date.now();
  const plan = { folder, targets, runId: randomUUID().slice(0, 8), seed, killRate };
  const deadline = began + options.seconds * 1000;
  const arena: Arena = { ...plan, deadline, attempts: [], waitsMs: [], refusals: [], failures: [] };
  const before = readTargets(arena);
  await Promise.all(Array.from({ length: agents }, (_, at) => new Agent(arena, `agent-${at + 1}`).work()));
  const seconds = (Date.now() - began) / 1000;

  const health = await healthProblems(folder);
  const { landed, lost, ...audit } = auditMarks(arena.attempts, before, readTargets(arena));
  const problems = [...arena.failures, ...health, ...audit.problems];
  const outcomes = groupBy(arena.attempts, ({ outcome }) => outcome);
  const refusals = [...groupBy(arena.refusals, (code) => code)].map(([code, all]) => [code, all.length]);
  return {
    ok: lost.length === 0 && problems.length === 0,
    agents,
    seconds: rounded(seconds),
    seed,
    symbols: targets.map(({ address }) => address),
    acknowledged: outcomes.get("acknowledged")?.length ?? 0,
    landed,
    landed_per_second: rounded(landed / seconds),
    waits: arena.waitsMs.length,
    longest_wait_seconds: rounded(arena.waitsMs.reduce((most, one) => Math.max(most, one), 0) / 1000),
    refusals: Object.fromEntries(refusals),
    kills: outcomes.get("killed")?.length ?? 0,
    lost,
    problems,
  };
}

/** The universe itself is only read, to make a backup. */
export async function runStress(options: StressOptions): Promise<StressReport> {
  const scratch = mkdtempSync(join(tmpdir(), "cosm-stress-"));
  const folder = join(scratch, "copy");
  let isKept = false;
  try {
    const targets = await makeCopy(options.universeFile, join(scratch, "backup.cosm"), folder);
    const report = await compete(folder, targets, options);
    isKept = !report.ok;
    return isKept ? { ...report, kept: folder } : report;
  } finally {
    if (!isKept) rmSync(scratch, { recursive: true, force: true, maxRetries: 3 });
  }
}

export function renderStress(report: StressReport): string {
  const { agents, symbols, seconds, landed, acknowledged, waits, lost, problems, kept } = report;
  const refusals = Object.entries(report.refusals).map(([code, count]) => `${count} ${code}`);
  const lines = [
    `${plural(agents, "agent")} on ${plural(symbols.length, "function")} of a scratch copy, for ${seconds} s (seed ${report.seed})`,
    ...columns(
      [
        ["Landed", `${plural(landed, "change")}, ${report.landed_per_second} a second; ${acknowledged} acknowledged`],
        ["Waits", waits > 0 ? `${waits}, the longest ${report.longest_wait_seconds} s` : "none"],
        ["Refusals", refusals.join(", ") || "none"],
        ["Kills", String(report.kills || "none")],
        ["Lost", lost.length > 0 ? colours.red(lost.join(", ")) : "nothing"],
      ],
      "  ",
    ),
    ...problems.map((problem) => colours.red(plain(problem))),
    report.ok
      ? colours.green("Each acknowledged change is there once, and no refused one is. Status is clean; fsck passes.")
      : `This is a fault in cosm, or in the disk. The copy is kept in ${kept}`,
  ];
  return `${lines.join("\n")}\n`;
}
