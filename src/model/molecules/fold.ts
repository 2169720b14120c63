// The one state machine of molecules. It is pure, so commands, servers and fsck all reach the same verdict.
//
//   pending ─queued→ queued ─tackled→ running ─completed→ completed (─landed→ still completed, with `landed` set)
//
// - `tackled` also takes a pending molecule. It bears the next epoch, so of several claims one succeeds and the rest are
//   `stale`. To replace a worker, append `worker_lost` (running → queued) and `tackled` together.
// - A move that bears an epoch is `stale` unless the molecule is running in that epoch. So whatever ends `running`
//   (`frozen`, `stuck`, `collapsed`, `worker_lost`, `claim_refused`) fences the worker. Other illegal moves are `invalid`.
// - Stuck is frozen with `is_stuck`. The `step_failed` that uses up a step's attempts makes it so, with no further move.
//   `thawed` gives the attempts back, and returns to pending or completed if it was so, and otherwise to queued.
// - `step_added` and `claim_refused` take a completed molecule back to queued. Only the latter reopens a landed one.
import { CosmError } from "../errors.ts";
import { MOLECULE_ID } from "./names.ts";
import { assertWorker, illegalMove, staleEpoch } from "./refusals.ts";
import type { Molecule, MoleculeEvent, MoleculeSummary, Move, StepState, Usage } from "./shapes.ts";
import { isAway, isFinished, type MoleculeState } from "./states.ts";
import { assertRunnable, nextStep, unbegun, unmetNeeds, withDependants } from "./steps.ts";
import { addUsage, NO_USAGE, UNKNOWN_USAGE } from "./usage.ts";

type EventOf<Name extends Move["event"]> = Extract<MoleculeEvent, { event: Name }>;

function expectState(molecule: Molecule, states: MoleculeState[], what: string): void {
  if (!states.includes(molecule.state)) throw illegalMove(molecule, what);
}

/** Refuses a molecule that is finished, or is not this universe's to work on. */
function expectOpen(molecule: Molecule, what: string): void {
  if (isFinished(molecule) || isAway(molecule) || molecule.received?.answer === "awaited")
    throw illegalMove(molecule, what);
}

function stepToDo(molecule: Molecule, { epoch, step: id }: { epoch: number; step: string }): StepState {
  assertWorker(molecule, epoch);
  const step = molecule.steps.find((one) => one.id === id);
  const next = nextStep(molecule);
  const hint = next ? `The next step is ${next.id}.` : `All are recorded: cosm fleet complete ${molecule.molecule}`;
  if (!step) throw new CosmError("not_found", `${molecule.molecule} has no step ${id}`, hint);
  if (step.status === "recorded") throw new CosmError("exists", `Step ${id} is recorded already`, hint);
  const unmet = unmetNeeds(molecule, step);
  if (unmet.length > 0) throw new CosmError("invalid", `Step ${id} needs ${unmet.join(", ")} first`, hint);
  return step;
}

function spend(molecule: Molecule, usage: Usage): void {
  molecule.usage = addUsage(molecule.usage, usage);
  if (usage.cost_usd === null) molecule.is_usage_whole = false;
}

/** A model that is cut off does not tell what it had used. */
function interrupt(molecule: Molecule): void {
  for (const step of molecule.steps.filter(({ status }) => status === "running")) {
    step.status = "waiting";
    if (step.kind !== "command") spend(molecule, UNKNOWN_USAGE);
  }
}

function enter(molecule: Molecule, state: MoleculeState, reason: string | null = null): void {
  interrupt(molecule);
  Object.assign(molecule, { state, reason, is_stuck: false, thaws_to: null });
}

function freeze(molecule: Molecule, reason: string, isStuck: boolean): void {
  const thawsTo = molecule.thaws_to ?? (molecule.state === "running" ? "queued" : molecule.state);
  enter(molecule, "frozen", reason);
  molecule.thaws_to = thawsTo;
  molecule.is_stuck = isStuck;
}

function reopen(molecule: Molecule): void {
  if (molecule.state === "completed") enter(molecule, "queued");
  if (molecule.thaws_to === "completed") molecule.thaws_to = "queued";
  molecule.citations = [];
}

function refuseClaim(molecule: Molecule, { claim: id, reason, agent_id }: EventOf<"claim_refused">): void {
  if (molecule.state === "collapsed") throw illegalMove(molecule, "be reopened");
  const step = molecule.steps.find(({ claims }) => claims.some((claim) => claim.id === id));
  const claim = step?.claims.find((one) => one.id === id);
  if (!step || !claim) {
    const hint = `List its claims: cosm fleet verify ${molecule.molecule}`;
    throw new CosmError("not_found", `${molecule.molecule} has no claim ${id}`, hint);
  }
  if (molecule.state === "running") enter(molecule, "queued");
  for (const one of withDependants(molecule.steps, step)) {
    Object.assign(one, { status: "waiting", failures: 0, claims: [] });
    delete one.evidence;
  }
  step.feedback = `${agent_id} refused the claim "${claim.text}": ${reason}`;
  molecule.refusals.push({ step: step.id, claim, reason, agent_id });
  // Landed work is on the target, from which the next worker starts.
  if (molecule.landed) molecule.checkpoint = null;
  molecule.landed = null;
  reopen(molecule);
}

function recordStep(molecule: Molecule, event: EventOf<"step_recorded">): void {
  const step = stepToDo(molecule, event);
  const ids = [...molecule.steps, event].flatMap(({ claims }) => claims.map(({ id }) => id));
  if (new Set(ids).size < ids.length)
    throw new CosmError("invalid", `Two claims of ${molecule.molecule} have the same id`, "Give each its own.");
  Object.assign(step, { status: "recorded", evidence: event.evidence, claims: event.claims });
  delete step.feedback;
  molecule.checkpoint = event.checkpoint;
  spend(molecule, event.usage);
}

function hearAnswer(molecule: Molecule, { outcome, reason, verified }: EventOf<"hand_answered">): void {
  if (!molecule.handed || !isAway(molecule)) throw illegalMove(molecule, "be answered");
  molecule.handed = { ...molecule.handed, outcome };
  if (outcome === "landed") {
    enter(molecule, "completed");
    molecule.landed = { revision: null, verified };
  } else freeze(molecule, reason, !isAway(molecule));
}

function answerOffer(molecule: Molecule, answer: "accepted" | "declined"): void {
  if (molecule.received?.answer !== "awaited") {
    const message = `${molecule.molecule} is not waiting to be accepted`;
    throw new CosmError("invalid", message, "List those that are: cosm fleet inbox");
  }
  molecule.received = { ...molecule.received, answer };
}

const MOVES: { [Name in Move["event"]]: (molecule: Molecule, event: EventOf<Name>) => void } = {
  nucleated({ molecule }): void {
    throw new CosmError("exists", `There is a molecule ${molecule} already`, "Nucleate it again, for another id.");
  },
  queued(molecule): void {
    expectState(molecule, ["pending"], "be queued");
    enter(molecule, "queued");
  },
  tackled(molecule, { epoch, worker, agent_id }): void {
    if (epoch !== molecule.epoch + 1) throw staleEpoch(molecule, epoch);
    expectState(molecule, ["pending", "queued"], "be tackled");
    enter(molecule, "running");
    Object.assign(molecule, { epoch, worker, tackled_by: agent_id });
  },
  step_started(molecule, event): void {
    const step = stepToDo(molecule, event);
    interrupt(molecule);
    step.status = "running";
  },
  step_recorded: recordStep,
  step_failed(molecule, event): void {
    const step = stepToDo(molecule, event);
    Object.assign(step, { status: "waiting", failures: step.failures + 1, feedback: event.reason });
    spend(molecule, event.usage);
    if (step.failures >= step.attempts) freeze(molecule, `Step ${step.id} failed: ${event.reason}`, true);
  },
  step_added(molecule, { step, reason }): void {
    expectOpen(molecule, "be given a step");
    if (molecule.steps.some(({ id }) => id === step.id))
      throw new CosmError("exists", `${molecule.molecule} has a step ${step.id} already`, "Choose another id.");
    molecule.steps.push({ ...unbegun(step), feedback: reason });
    assertRunnable(molecule.steps);
    reopen(molecule);
  },
  worker_lost(molecule, { epoch }): void {
    assertWorker(molecule, epoch);
    enter(molecule, "queued");
  },
  stuck(molecule, { epoch, reason }): void {
    if (epoch !== undefined) assertWorker(molecule, epoch);
    expectOpen(molecule, "be stuck");
    freeze(molecule, reason, true);
  },
  frozen(molecule, { reason }): void {
    expectOpen(molecule, "be frozen");
    expectState(molecule, ["pending", "queued", "running", "completed"], "be frozen again");
    freeze(molecule, reason, false);
  },
  thawed(molecule): void {
    expectOpen(molecule, "be thawed");
    expectState(molecule, ["frozen"], "be thawed");
    enter(molecule, molecule.thaws_to ?? "queued");
    for (const step of molecule.steps) if (step.status !== "recorded") step.failures = 0;
  },
  completed(molecule, { epoch, citations = [] }): void {
    assertWorker(molecule, epoch);
    const left = nextStep(molecule);
    if (left) {
      const hint = `Record it first: cosm fleet evolve ${molecule.molecule}`;
      throw new CosmError("invalid", `Step ${left.id} of ${molecule.molecule} is not recorded`, hint);
    }
    enter(molecule, "completed");
    molecule.citations = citations;
  },
  claim_refused: refuseClaim,
  landed(molecule, { epoch, revision, verified }): void {
    if (epoch !== undefined && epoch !== molecule.epoch) throw staleEpoch(molecule, epoch);
    expectOpen(molecule, "land");
    expectState(molecule, ["completed"], "land");
    molecule.landed = { revision, verified };
  },
  collapsed(molecule, { reason }): void {
    if (isFinished(molecule) || molecule.received?.answer === "awaited") throw illegalMove(molecule, "be collapsed");
    enter(molecule, "collapsed", reason);
  },
  handed(molecule, { to, as }): void {
    expectOpen(molecule, "be handed on");
    if (molecule.epoch > 0) {
      const hint = "Its work is on this universe's code. Nucleate another, and hand that.";
      throw new CosmError("invalid", `${molecule.molecule} has been worked on, so it cannot be handed on`, hint);
    }
    freeze(molecule, "Handed to a linked universe", false);
    Object.assign(molecule, { handed: { to, as, outcome: "offered" }, thaws_to: "pending" });
  },
  hand_answered: hearAnswer,
  accepted(molecule): void {
    answerOffer(molecule, "accepted");
    enter(molecule, "queued");
  },
  declined(molecule, { reason }): void {
    answerOffer(molecule, "declined");
    enter(molecule, "collapsed", reason);
  },
};

function nucleate(event: MoleculeEvent): Molecule {
  const hint = "Make one: cosm fleet nucleate FORMULA";
  if (event.event !== "nucleated") throw new CosmError("not_found", `No molecule ${event.molecule}`, hint);
  if (!MOLECULE_ID.test(event.molecule)) throw new CosmError("invalid", "That is not a molecule's id", hint);
  const { molecule, spec, from, time, seq, hash } = event;
  assertRunnable(spec.steps);
  const made: Molecule = {
    molecule,
    state: "pending",
    title: spec.title,
    role: spec.role,
    needs: spec.needs,
    step: null,
    steps_recorded: 0,
    steps_total: 0,
    epoch: 0,
    worker: null,
    usage: NO_USAGE,
    is_usage_whole: true,
    is_stuck: false,
    reason: null,
    landed: null,
    created_by: event.agent_id,
    created_at: time,
    updated_at: time,
    seq,
    hash,
    spec,
    steps: spec.steps.map(unbegun),
    checkpoint: null,
    citations: [],
    refusals: [],
    tackled_by: null,
    thaws_to: null,
  };
  if (from === undefined) return made;
  freeze(made, "Handed here, and waiting to be accepted", false);
  return { ...made, received: { from, answer: "awaited" } };
}

function moved(before: Molecule, event: MoleculeEvent): Molecule {
  if (!Object.hasOwn(MOVES, event.event))
    throw new CosmError(
      "newer_format",
      `${before.molecule} has an event that this cosm does not know`,
      "Upgrade cosm.",
    );
  const molecule = { ...before, steps: before.steps.map((step) => ({ ...step })), refusals: [...before.refusals] };
  MOVES[event.event](molecule, event as never);
  return molecule;
}

/** The molecule after one more event, or a `CosmError`. It changes neither argument, and checks no hash. */
export function applyEvent(before: Molecule | undefined, event: MoleculeEvent): Molecule {
  const molecule = before ? moved(before, event) : nucleate(event);
  return {
    ...molecule,
    step: isFinished(molecule) ? null : (nextStep(molecule)?.id ?? null),
    steps_recorded: molecule.steps.filter(({ status }) => status === "recorded").length,
    steps_total: molecule.steps.length,
    updated_at: event.time,
    seq: event.seq,
    hash: event.hash,
  };
}

/** `events` follow `from`, or else begin with `nucleated`. */
export function fold(events: readonly MoleculeEvent[], from?: Molecule): Molecule {
  const molecule = events.reduce<Molecule | undefined>(applyEvent, from);
  if (molecule) return molecule;
  throw new CosmError("damaged", "A molecule has no events", "Take its folder again from where it came.");
}

export function summaryOf(molecule: Molecule): MoleculeSummary {
  const { spec, steps, checkpoint, citations, refusals, tackled_by, thaws_to, ...summary } = molecule;
  return summary;
}
