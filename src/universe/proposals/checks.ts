// What is known of a proposal now. The answers come from dry runs of the write that would land it.
import { randomUUID } from "node:crypto";
import { CosmError } from "../../model/errors.ts";
import { homeOf } from "../branches.ts";
import { findBranch } from "../refs.ts";
import type { Transactions } from "../transactions.ts";
import { lackOfApproval } from "../write/protection.ts";
import { write } from "../write/write.ts";
import type { Check, Proposal } from "./answers.ts";
import { describeProposal } from "./describe.ts";
import type { Selector } from "./index.ts";
import { landingOf } from "./landing.ts";
import { currentProposal } from "./rows.ts";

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

const NO_TESTS: Check = { name: "tests", state: "skipped", description: "cosm has run no tests" };

export async function checksOf(run: Transactions, { proposal, agent }: Selector & { agent: string }): Promise<Check[]> {
  const { found, home, lack } = await run.read(async (snapshot) => {
    const row = await currentProposal(snapshot, proposal);
    const hasBranch = await findBranch(snapshot.db, row.branch);
    const isGuarded = snapshot.settings["trunk.protected"] && row.target === snapshot.trunk && row.state === "open";
    return {
      lack: isGuarded ? await lackOfApproval(snapshot, row) : undefined,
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
    NO_TESTS,
  ];
}

function reviewCheck({ review, approved_by, changes_requested_by }: Proposal): Omit<Check, "name"> {
  if (review === "approved") return { state: "passed", description: `Approved by ${approved_by.join(", ")}` };
  if (review === "changes_requested")
    return { state: "failed", description: `Changes requested by ${changes_requested_by.join(", ")}` };
  return { state: "skipped", description: review === "stale" ? "Approved only before newer work" : "Not reviewed" };
}
