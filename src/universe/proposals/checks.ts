// What is known of a proposal now. The answers come from dry runs of the write that would land it.
import { randomUUID } from "node:crypto";
import { CosmError } from "../../model/errors.ts";
import type { GateFlag } from "../../model/gates.ts";
import { readRevision } from "../../store/revisions.ts";
import { homeOf } from "../branches.ts";
import { findBranch } from "../refs.ts";
import type { Snapshot } from "../snapshot.ts";
import type { Transactions } from "../transactions.ts";
import { lastEntryFor } from "../verification/entries.ts";
import { findEvidence } from "../verification/evidence.ts";
import { lackOfApproval } from "../write/protection.ts";
import { write } from "../write/write.ts";
import type { Check, Proposal } from "./answers.ts";
import { describeProposal } from "./describe.ts";
import type { Selector } from "./index.ts";
import { landingOf } from "./landing.ts";
import { currentProposal, type ProposalRow } from "./rows.ts";

/** By the code of a refusal or a warning, the check that it fails. */
const FAILS = new Map<string, Check["name"]>([
  ["conflict", "merge"],
  ["unlanded", "merge"],
  ["not_found", "merge"],
  ["invalid", "merge"],
  ["contract", "contracts"],
  ["broken_use", "contracts"],
  ["leased", "leases"],
]);

/** The queue has seen it merged, so its word on this head outranks a run on the head alone. */
async function testsCheck({ db }: Snapshot, { branch, revision }: ProposalRow): Promise<Omit<Check, "name">> {
  const queued = await lastEntryFor(db, branch, revision);
  const evidence = await findEvidence(db, (await readRevision(db, revision)).tree);
  const flagged = (flags: readonly GateFlag[] = []): string =>
    flags.map(({ message }) => `. Flagged: ${message}`).join("");
  if (queued?.state === "landed")
    return { state: "passed", description: `The gates passed as it landed${flagged(queued.flags)}` };
  if (queued?.state === "refused" && queued.refusal?.code === "unverified")
    return { state: "failed", description: queued.refusal.message.split("\n", 1)[0] ?? "" };
  if (!evidence) return { state: "skipped", description: "The gates have not run on its head: cosm verify" };
  const { state, reason = "A gate failed", flags, agent_id } = evidence;
  return state === "verified"
    ? { state: "passed", description: `The gates passed on its head, run by ${agent_id}${flagged(flags)}` }
    : { state: "failed", description: reason + flagged(flags) };
}

export async function checksOf(run: Transactions, { proposal, agent }: Selector & { agent: string }): Promise<Check[]> {
  const { found, home, lack, tests } = await run.read(async (snapshot) => {
    const row = await currentProposal(snapshot, proposal);
    const hasBranch = await findBranch(snapshot.db, row.branch);
    const isGuarded = snapshot.settings["trunk.protected"] && row.target === snapshot.trunk && row.state === "open";
    return {
      lack: isGuarded ? await lackOfApproval(snapshot, row) : undefined,
      tests: await testsCheck(snapshot, row),
      found: await describeProposal(snapshot, row),
      home: hasBranch ? await homeOf(snapshot, row.branch) : row.target,
    };
  });
  const problems = async (force: boolean): Promise<{ code: string; message: string }[]> => {
    const request = { ...landingOf(found, home), agent, requestId: randomUUID(), options: { dryRun: true, force } };
    try {
      return (await write(run.store, request)).warnings;
    } catch (error) {
      // It comes after every other check has passed.
      if (error instanceof CosmError && error.code === "protected") return [];
      if (!(error instanceof CosmError) || !FAILS.has(error.code)) throw error;
      // A broken contract is found before leases are looked at.
      return [error, ...(error.code === "contract" && !force ? await problems(true) : [])];
    }
  };
  const all = found.state === "open" ? await problems(false) : [];
  const failure = (name: Check["name"]): string | undefined =>
    all.find(({ code }) => FAILS.get(code) === name)?.message;
  const unknown = found.state === "open" ? failure("merge") && "Not known until it merges" : `It is ${found.state}`;
  const check = (name: Check["name"], passed: string): Check => {
    const failed = failure(name);
    if (failed) return { name, state: "failed", description: failed };
    return unknown ? { name, state: "skipped", description: unknown } : { name, state: "passed", description: passed };
  };
  return [
    check("merge", `It merges with ${found.target}`),
    check("contracts", "The merge breaks no use of a symbol"),
    check("leases", "No other agent holds what it changes"),
    {
      name: "review",
      ...(lack ? { state: "failed", description: `${found.target} is protected, and ${lack}` } : reviewCheck(found)),
    },
    { name: "tests", ...tests },
  ];
}

function reviewCheck({ review, approved_by, changes_requested_by }: Proposal): Omit<Check, "name"> {
  if (review === "approved") return { state: "passed", description: `Approved by ${approved_by.join(", ")}` };
  if (review === "changes_requested")
    return { state: "failed", description: `Changes requested by ${changes_requested_by.join(", ")}` };
  return { state: "skipped", description: review === "stale" ? "Approved only before newer work" : "Not reviewed" };
}
