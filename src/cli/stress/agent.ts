// One agent: it leases, reads and edits until time is up. Each of its commands is a process of the real CLI.
import { COORDINATION_CODES } from "../../model/errors.ts";
import { sha256 } from "../../model/hash.ts";
import { runCosm } from "../child-process.ts";
import type { Target } from "./targets.ts";

export interface Attempt {
  /** Text that only this edit adds. */
  mark: string;
  path: string;
  /** A killed or failed edit may have landed or not; either is right. */
  outcome: "acknowledged" | "refused" | "killed" | "failed";
}

/** What the agents share: where they work, and the record of what happened to them. */
export interface Arena {
  folder: string;
  targets: readonly Target[];
  /** Sets this run's marks apart from any text that the code already has. */
  runId: string;
  seed: number;
  killRate: number;
  deadline: number;
  attempts: Attempt[];
  waitsMs: number[];
  /** The code of each refusal, waits aside. */
  refusals: string[];
  failures: string[];
}

const UNLEASED_SHARE = 0.25;
const LEASE_SECONDS = 30;

type Answer =
  | { outcome: "acknowledged"; value: { source?: string } }
  | { outcome: "refused"; code: string }
  | { outcome: "killed" | "failed" };

export class Agent {
  private readonly arena: Arena;
  private readonly name: string;
  private draws = 0;
  /** How long its last whole edit took, which is the span in which the next may be killed. */
  private editMs: number | undefined;

  constructor(arena: Arena, name: string) {
    this.arena = arena;
    this.name = name;
  }

  async work(): Promise<void> {
    const { targets, deadline, runId, failures } = this.arena;
    for (let round = 1; Date.now() < deadline && failures.length === 0; round++) {
      const target = targets[Math.floor(this.random() * targets.length)];
      const takesLease = this.random() >= UNLEASED_SHARE;
      const killAt = this.random() < this.arena.killRate ? this.random() : undefined;
      if (!target || (takesLease && !(await this.lease(target)))) continue;
      const outcome = await this.edit(target, `[stress ${runId} ${this.name} ${round}]`, killAt);
      // A killed agent comes back and lets go, as one under a supervisor would; else the run would mostly be waiting.
      if (takesLease && outcome !== "acknowledged") await this.cosm(["lease", "release"]);
    }
  }

  /** From 0 up to 1, and the same for the same seed, whatever the other agents do. */
  private random(): number {
    return Number.parseInt(sha256(`${this.arena.seed} ${this.name} ${this.draws++}`).slice(0, 8), 16) / 2 ** 32;
  }

  /** Asks without waiting first, since a grant does not tell whether there was a queue. */
  private async lease({ address }: Target): Promise<boolean> {
    const acquire = ["lease", "acquire", "--ttl", String(LEASE_SECONDS)];
    const first = await this.cosm([...acquire, "--", address]);
    if (first.outcome !== "refused") return first.outcome === "acknowledged";
    const began = Date.now();
    const seconds = Math.max(0.1, (this.arena.deadline - began) / 1000);
    const second = await this.cosm([...acquire, "--wait", String(seconds), "--", address]);
    this.arena.waitsMs.push(Date.now() - began);
    return second.outcome === "acknowledged";
  }

  private async edit(target: Target, mark: string, killAt: number | undefined): Promise<Attempt["outcome"]> {
    const asked = Date.now();
    const shown = await this.cosm(["show", "--", target.address]);
    if (shown.outcome !== "acknowledged") return "failed";
    const source = shown.value.source ?? "";
    const began = Date.now();
    // Until it has timed an edit, twice a read is a fair guess at one.
    const killAfterMs = killAt === undefined ? undefined : killAt * (this.editMs ?? 2 * (began - asked));
    const input = `${/^[ \t]*/.exec(source)?.[0]}${target.lineComment} ${mark}\n${source}`;
    const args = ["edit", "--file", "-", "-m", mark, "--release", "--", target.address];
    const answer = await this.cosm(args, { input, killAfterMs });
    if (answer.outcome === "acknowledged") this.editMs = Date.now() - began;
    if (answer.outcome === "refused") this.arena.refusals.push(answer.code);
    this.arena.attempts.push({ mark, path: target.path, outcome: answer.outcome });
    return answer.outcome;
  }

  private async cosm(args: string[], options: { input?: string; killAfterMs?: number } = {}): Promise<Answer> {
    const exit = await runCosm(["--json", "--agent", this.name, ...args], { cwd: this.arena.folder, ...options });
    if (exit.killed) return { outcome: "killed" };
    if (exit.status === 0) return { outcome: "acknowledged", value: JSON.parse(exit.stdout) };
    const code = exit.status === 3 && COORDINATION_CODES.find((one) => one === JSON.parse(exit.stdout).error.code);
    if (code) return { outcome: "refused", code };
    this.arena.failures.push(`cosm ${args.join(" ")} failed for ${this.name}: ${exit.output.trim()}`);
    return { outcome: "failed" };
  }
}
