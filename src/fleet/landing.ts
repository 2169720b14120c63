// Bringing a completed molecule's work onto its target, if the project's gates pass on the merged tree.
import { randomBytes, randomUUID } from "node:crypto";
import { once } from "../model/collections.ts";
import { CosmError } from "../model/errors.ts";
import { hasFailedGate } from "../model/gates.ts";
import type { Molecule } from "../model/molecules/shapes.ts";
import type { QueueEntry } from "../universe/verification/answers.ts";
import type { Remedy } from "./added-steps.ts";
import { dropLandingBranches } from "./clearing.ts";
import { append, hasCode } from "./events.ts";
import { patchName } from "./files/work.ts";
import { lastRecording } from "./files/write-through.ts";
import type { Fleet } from "./fleet.ts";
import { FILES, FLEET_FOLDER } from "./folder.ts";
import { lineageOf, type Restored, restoreBranch, targetOf } from "./restore.ts";
import { inTurn, type Patience } from "./turns.ts";

/** Each time the target moves under the gates, they run again. */
const MOST_TRIES = 10;

export interface LandingOptions extends Patience {
  /** Land though the gates could not run, or do not cover the change. A gate that fails still stops it. */
  allowUnverified?: boolean;
  /** Refuse even where the project has no gates. */
  requireVerified?: boolean;
  /** Land though it removes or changes tests, or adds code that could hide a failing one. */
  allowTestChanges?: boolean;
}

type Landed = NonNullable<Molecule["landed"]>;
export type Landing = Landed | { remedy: Remedy; error: CosmError; needsPerson?: boolean };

interface Errand extends LandingOptions {
  fleet: Fleet;
  molecule: Molecule;
  target: string;
}

/** Its last line tells a later try that this work has landed, though a kill kept that from being noted. */
const intentOf = ({ title, molecule, epoch }: Molecule): string => `${title}\n\nLands ${molecule}, epoch ${epoch}`;

async function earlierLanding({ fleet, molecule, target }: Errand, isGated: boolean): Promise<Landed | undefined> {
  const query = { agent: fleet.agent, at: { branch: target }, filter: { run: molecule.molecule }, limit: 20 };
  const found = (await fleet.universe.log(query)).find(({ intent }) => intent === intentOf(molecule));
  return found && { revision: found.revision, verified: isGated || found.state === "verified" };
}

/** Notes a landing that a kill kept from being noted. Gives the molecule as it then is. */
export async function noteLanding(fleet: Fleet, molecule: Molecule): Promise<Molecule> {
  const { molecule: id, epoch, state, landed } = molecule;
  if (state !== "completed" || landed) return molecule;
  const landing = await earlierLanding({ fleet, molecule, target: await targetOf(fleet, molecule) }, false);
  if (!landing) return molecule;
  fleet.notices.push(`The work of ${id} had landed already. To clear up after it: cosm fleet done ${id}`);
  return append(fleet, id, [{ event: "landed", epoch, ...landing }]);
}

/** Work is sent to its target in this turn, and a molecule is halted in it. The gates run outside it. */
export function inDecidingTurn<Result>(
  fleet: Fleet,
  id: string,
  patience: Patience,
  work: () => Promise<Result>,
): Promise<Result> {
  return inTurn(fleet, `${id}-deciding`, patience, work);
}

/** Does `work` unless the molecule has been halted since it was read, and before it can be. */
function unlessHalted<Result>(errand: Errand, work: () => Promise<Result>): Promise<Result> {
  const { fleet, molecule } = errand;
  const id = molecule.molecule;
  return inDecidingTurn(fleet, id, errand, async () => {
    const [now = molecule] = await fleet.universe.molecules({ ids: [id] });
    if (now.hash === molecule.hash) return work();
    if (now.state !== "completed") await dropLandingBranches(fleet, id);
    const message = `${id} has moved on, and is ${now.landed ? "landed" : now.state}`;
    throw new CosmError("in_use", message, `See where it stands: cosm fleet show ${id}`);
  });
}

/** The refusals that a worker can mend. */
function asSetback(error: unknown): Landing {
  if (hasCode(error, "conflict", "contract")) return { remedy: "resolve", error };
  if (hasCode(error, "unverified") && hasFailedGate(error.details)) return { remedy: "mend", error };
  throw error;
}

async function verifyMerged(errand: Errand, branch: string, revision: string): Promise<boolean> {
  const { fleet, molecule, signal, onActivity, allowUnverified, requireVerified } = errand;
  const { universe, agent, origin, notices } = fleet;
  const inspection = await (await import("../verify/inspection.ts")).inspect(universe, {
    agent,
    at: { branch, revision },
  });
  if (!inspection.hasGates && !inspection.ofTrunk.problem) {
    const message = `The project has no gates, so the work of ${molecule.molecule} is unverified`;
    if (requireVerified) throw new CosmError("unverified", message, "See how gates are found and set: cosm gates");
    notices.push(message);
    return false;
  }
  const verifier = { universe, agent, dependenciesFrom: origin.location.root, signal, onActivity };
  const run = await (await import("../verify/verify.ts")).verifyInspected(verifier, inspection);
  notices.push(...run.flags.map(({ message }) => `${molecule.molecule}: ${message}`));
  if (run.state === "verified") return true;
  const { message, details } = (await import("../verify/failure.ts")).failureOf(run);
  // A change to the gates is a person's to approve, and no flag of a command does that.
  const mayBeAllowed = !hasFailedGate(run) && !inspection.unapproved;
  if (mayBeAllowed && allowUnverified) {
    notices.push(message);
    return false;
  }
  const hint = mayBeAllowed
    ? "See what the gates need: cosm gates. To land it all the same, add --allow-unverified."
    : `Once you have read the change: cosm gates approve ${branch}. Then run this again.`;
  throw new CosmError("unverified", message, hint, details);
}

/** `verify` runs the gates on the work as it is, and throws if they fail. */
async function assertTestsKept(errand: Errand, work: Restored, verify: () => Promise<unknown>): Promise<void> {
  const { fleet, molecule, signal } = errand;
  const { plainConcerns, treesOf, withOldTests } = await import("./concerns.ts");
  const trees = await treesOf(fleet, work);
  const concerns = await plainConcerns(trees);
  // A second run of the gates is spent only on what a model wrote.
  const isModels = molecule.steps.some(({ kind }) => kind !== "command");
  const old = isModels && concerns.length === 0 ? await withOldTests(fleet, trees, signal) : undefined;
  if (old && hasFailedGate(old.run)) {
    // Work that fails either way is for its agent to mend.
    await verify();
    concerns.push(old.concern);
  }
  if (concerns.length === 0) return;
  const id = molecule.molecule;
  const message = [`${id} changes what the tests check, so it needs a person's review`, ...concerns].join("\n");
  const { events } = await fleet.universe.molecule({ molecule: id });
  const patch = [FLEET_FOLDER, id, FILES.work, patchName(lastRecording(events) ?? 0)].join("/");
  const hint = `Read ${patch}. Then land it: cosm fleet done ${id} --allow-test-changes`;
  throw new CosmError("unverified", message, hint, { molecule: id, state: molecule.state, concerns });
}

async function awaitQueue({ fleet, signal, onActivity }: Errand, { ticket }: QueueEntry): Promise<Landing> {
  const { universe, agent, origin } = fleet;
  const { awaitLanding } = await import("../verify/queue/waiting.ts");
  const waiter = { universe, agent, dependenciesFrom: origin.location.root, signal, onActivity };
  return { revision: (await awaitLanding(waiter, ticket)).receipt.revision, verified: true };
}

/** The trunk and git's branches take landings. A private branch takes the work as it takes any other. */
async function landExactly(
  { fleet, molecule, target }: Errand,
  branch: string,
  { base, head }: Restored,
): Promise<string> {
  const { universe, agent } = fleet;
  const request = { agent, requestId: randomUUID(), intent: intentOf(molecule), lineage: lineageOf(molecule) };
  const homes = [(await universe.info()).trunk, ...(await universe.gitBranches()).map((one) => one.branch)];
  if (homes.includes(target)) {
    const action = { type: "land", branch, exactly: head } as const;
    return (await universe.write({ ...request, at: { branch }, operation: "land", action })).revision;
  }
  if ((await universe.revisionOf({ revision: "HEAD", branch: target })) !== base)
    throw new CosmError("stale", `${target} has moved`, "Try again.");
  const action = { type: "sync" as const, from: head, resolved: [] };
  return (await universe.write({ ...request, at: { branch: target }, operation: "sync", action })).revision;
}

/** Another try would be on a new branch, which nobody has reviewed. */
async function assertUnproposed({ fleet, molecule }: Errand, prefix: string): Promise<void> {
  const { universe } = fleet;
  for (const { branch } of (await universe.branches()).filter((one) => one.branch.startsWith(prefix))) {
    const [proposal] = await universe.proposals({ states: ["open"], branch, limit: 1 });
    if (!proposal) continue;
    const hint = `Land it once it is approved, or close it, and run this again: cosm proposal land ${proposal.number}`;
    throw new CosmError("protected", `The work of ${molecule.molecule} is proposal #${proposal.number}`, hint);
  }
}

async function tryLanding(errand: Errand, isGated: boolean): Promise<Landing> {
  const { fleet, molecule, target } = errand;
  const { universe, agent } = fleet;
  const prefix = `${molecule.molecule}-landing-${molecule.epoch}-`;
  // The queue is read first: an entry that leaves it meanwhile is then found on the target.
  const { entries = [] } = isGated ? await universe.landingQueue({}) : {};
  const waiting = entries.find(({ branch, state }) => state === "waiting" && branch.startsWith(prefix));
  if (waiting) return awaitQueue(errand, waiting);
  const earlier = await earlierLanding(errand, isGated);
  if (earlier) return earlier;

  await assertUnproposed(errand, prefix);
  const branch = prefix + randomBytes(2).toString("hex");
  const restored = await unlessHalted(errand, () => restoreBranch(fleet, molecule, branch, target));
  const { troubles, marked, isUnmarked, base, head } = restored;
  if (troubles.length > 0) {
    const message = `The work does not merge with ${target}:\n${troubles.join("\n")}`;
    const error = new CosmError(marked.length > 0 || isUnmarked ? "conflict" : "contract", message, "");
    return { remedy: "resolve", error, needsPerson: isUnmarked };
  }
  if ((await universe.changedFiles({ from: base, to: head })).length === 0)
    return (await earlierLanding(errand, isGated)) ?? { revision: null, verified: false };
  const verify = once(() => verifyMerged(errand, branch, head));
  if (!errand.allowTestChanges) await assertTestsKept(errand, restored, verify);
  const verified = isGated || (await verify());
  const landing = { agent, requestId: randomUUID(), branch, intent: intentOf(molecule), lineage: lineageOf(molecule) };
  const queued = isGated ? await unlessHalted(errand, () => universe.enqueueLanding(landing)) : undefined;
  if (queued) return awaitQueue(errand, queued);
  return { revision: await unlessHalted(errand, () => landExactly(errand, branch, restored)), verified };
}

export async function landWork(errand: Errand): Promise<Landing> {
  const { fleet, molecule, target } = errand;
  if (!molecule.checkpoint?.files.length) return { revision: null, verified: false };
  const { trunk, settings } = await fleet.universe.info();
  const isGated = target === trunk && settings["trunk.verified"];
  const land = async (triesLeft: number): Promise<Landing> =>
    tryLanding(errand, isGated).catch(async (error) => {
      if (hasCode(error, "stale") && triesLeft > 1) return land(triesLeft - 1);
      // A halt takes the branch from under the gates, and what they then say is beside the point.
      return unlessHalted(errand, async () => asSetback(error));
    });
  // The queue tests several at once. Without it, each landing would void the gates' runs of all the others.
  return isGated ? land(MOST_TRIES) : inTurn(fleet, "landing", errand, () => land(MOST_TRIES));
}
