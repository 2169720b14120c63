import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { chainOf, LANDED, nucleated, recorded, stepOf, tackled, worked } from "../../testing/contract/moves.ts";
import { CosmError } from "../errors.ts";
import { chainProblem, seal } from "./chain.ts";
import { applyEvent, fold } from "./fold.ts";
import { type Molecule, type Move, moleculeSchema } from "./shapes.ts";
import { NO_USAGE, UNKNOWN_USAGE } from "./usage.ts";

const after = (...moves: Move[]) => fold(chainOf(moves[0]?.event === "nucleated" ? moves : [nucleated(), ...moves]));
const statuses = ({ steps }: Molecule) => steps.map(({ status }) => status);

const FROZEN: Move = { event: "frozen", reason: "Wait" };
const THAWED: Move = { event: "thawed" };
const COLLAPSED: Move = { event: "collapsed", reason: "Enough" };
const HANDED: Move = { event: "handed", to: "u1", as: "mol-0000000b" };
const OFFERED: Move = { ...nucleated(), from: "u1" };
const MEND: Move = { event: "step_added", step: stepOf("mend"), reason: "A conflict" };
const refused = (claim: string): Move => ({ event: "claim_refused", claim, reason: "Untrue" });
const failed = (epoch: number): Move => ({ event: "step_failed", epoch, step: "one", reason: "1", usage: NO_USAGE });
const lost = (epoch: number): Move => ({ event: "worker_lost", epoch, reason: "Dead" });
const started = (epoch: number, step: string): Move => ({ event: "step_started", epoch, step });
const answered = (outcome: "landed" | "declined"): Move => ({
  event: "hand_answered",
  outcome,
  reason: "",
  verified: true,
});

test.each<[string, Move[], object]>([
  ["a new one is pending", [], { state: "pending", step: "one" }],
  ["a lost worker's step waits", [tackled(1), started(1, "one"), lost(1)], { state: "queued", step: "one" }],
  ["the last attempt makes it stuck", [tackled(1), failed(1), failed(1)], { state: "frozen", is_stuck: true }],
  [
    "a thaw gives attempts back",
    [tackled(1), failed(1), failed(1), THAWED, tackled(2), failed(2)],
    { state: "running" },
  ],
  ["a thaw offers nothing that was not offered", [FROZEN, THAWED], { state: "pending", reason: null }],
  ["a thaw keeps it completed", [...worked(), FROZEN, THAWED], { state: "completed" }],
  ["unless a step was added", [...worked(), FROZEN, MEND, THAWED], { state: "queued" }],
  ["a conflict reopens it", [...worked(), MEND], { state: "queued", step: "mend", steps_recorded: 2 }],
  ["a refusal fences the worker", [tackled(1), recorded(1, "one"), refused("one.1")], { state: "queued" }],
  [
    "a refusal reopens landed work, from the target",
    [...worked(), LANDED, refused("two.1")],
    { state: "queued", step: "two", landed: null, checkpoint: null },
  ],
  [
    "one that lands elsewhere has landed",
    [HANDED, answered("landed")],
    { state: "completed", landed: { verified: true } },
  ],
  ["one that is declined comes back", [HANDED, answered("declined"), THAWED, tackled(1)], { state: "running" }],
  ["an accepted one is queued", [OFFERED, { event: "accepted" }], { state: "queued" }],
])("%s", (_, moves, expected) => expect(after(...moves)).toMatchObject(expected));

test.each<[string, Move[], string]>([
  ["a second claim", [tackled(1), tackled(1)], "stale"],
  ["a claim over a worker that is not lost", [tackled(1), tackled(2)], "invalid"],
  ["a late worker", [tackled(1), lost(1), tackled(2), recorded(1, "one")], "stale"],
  ["a worker that was frozen and thawed", [tackled(1), FROZEN, THAWED, recorded(1, "one")], "stale"],
  ["a collapsed one's worker", [tackled(1), COLLAPSED, recorded(1, "one")], "stale"],
  ["a step twice", [tackled(1), recorded(1, "one"), lost(1), tackled(2), started(2, "one")], "exists"],
  ["a step before its need", [tackled(1), recorded(1, "two")], "invalid"],
  ["an unknown step", [tackled(1), recorded(1, "constructor")], "not_found"],
  ["completing early", [tackled(1), recorded(1, "one"), { event: "completed", epoch: 1 }], "invalid"],
  ["landing twice", [...worked(), LANDED, LANDED], "invalid"],
  ["landing older work", [...worked(), refused("one.1"), ...worked(2), { ...LANDED, epoch: 1 } as Move], "stale"],
  ["collapsing what has landed", [...worked(), LANDED, COLLAPSED], "invalid"],
  ["reopening what has collapsed", [...worked(), COLLAPSED, refused("one.1")], "invalid"],
  ["a cycle", [nucleated({ steps: [stepOf("a", { needs: ["b"] }), stepOf("b", { needs: ["a"] })] })], "invalid"],
  ["thawing one that is away", [HANDED, THAWED], "invalid"],
  ["handing on begun work", [tackled(1), lost(1), HANDED], "invalid"],
  ["an event of a later version", [{ event: "toString" } as unknown as Move], "newer_format"],
])("refuses %s", (_, moves, code) => {
  expect(() => after(...moves)).toThrow(expect.objectContaining({ code }));
  if (moves.length > 1) expect(after(...moves.slice(0, -1)).seq).toBeGreaterThan(0);
});

test("a refused claim reopens its step and those that need it, and no other", () => {
  const steps = [stepOf("a"), stepOf("b", { needs: ["a"] }), stepOf("c", { needs: ["b"] }), stepOf("d")];
  const molecule = after(nucleated({ steps }), tackled(1), ...steps.map(({ id }) => recorded(1, id)), refused("b.1"));
  expect(statuses(molecule)).toEqual(["recorded", "waiting", "waiting", "recorded"]);
  expect(molecule.steps[1].feedback).toBe('alice refused the claim "b is done": Untrue');
});

test("an unknown cost is never summed as zero", () => {
  const paid = { input_tokens: 5, output_tokens: 2, cost_usd: 0.5 };
  const [unknown, free] = [recorded(1, "one", { usage: UNKNOWN_USAGE }), recorded(1, "two")];
  expect(after(tackled(1), unknown, free).usage).toEqual(UNKNOWN_USAGE);
  expect(after(tackled(1), unknown, recorded(1, "two", { usage: paid }))).toMatchObject({
    usage: paid,
    is_usage_whole: false,
  });
  const asking = nucleated({ steps: [stepOf("one", { kind: "agent" })] });
  expect(after(asking, tackled(1), started(1, "one"), lost(1)).is_usage_whole).toBe(false);
});

describe("whatever is tried", () => {
  const ofEpoch = (epoch: number): Move[] => [
    ...worked(epoch),
    ...[lost(epoch), failed(epoch), started(epoch, "one"), started(epoch, "two"), recorded(epoch, "mend")],
  ];
  const stuck: Move = { event: "stuck", reason: "" };
  const rest: Move[] = [
    FROZEN,
    THAWED,
    THAWED,
    MEND,
    LANDED,
    stuck,
    { event: "queued" },
    refused("one.1"),
    refused("two.1"),
  ];

  /** Gives each move that was taken, with the molecule on either side of it. */
  function* taken(first: Move[], picks: [number, number][], more: Move[] = []) {
    let before = after(...first);
    for (const [shift, pick] of picks) {
      const moves = [...ofEpoch(before.epoch + shift), ...rest, ...more];
      const event = seal(before, moves[pick % moves.length], "alice", "");
      const kept = structuredClone(before);
      let molecule = before;
      try {
        molecule = applyEvent(before, event);
      } catch (error) {
        if (!(error instanceof CosmError)) throw error;
      }
      expect(before).toEqual(kept);
      if (molecule !== before) yield { before, event, molecule };
      before = molecule;
    }
  }
  const picks = fc.array(fc.tuple(fc.constantFrom(-1, 0, 0, 0, 1), fc.nat(99)), { minLength: 150, maxLength: 150 });

  test("only the current worker writes, and only a refusal undoes a step", () => {
    const seen = new Set<string>();
    const holds = (begun: Move[], some: [number, number][]) => {
      for (const { before, event, molecule } of taken(begun, some)) {
        seen.add(event.event);
        expect(moleculeSchema.safeParse(molecule).error).toBeUndefined();
        if (event.event === "step_recorded") {
          expect([before.state, before.epoch]).toEqual(["running", event.epoch]);
          expect(molecule.steps_recorded).toBe(before.steps_recorded + 1);
        } else if (event.event !== "claim_refused") expect(molecule.steps_recorded).toBe(before.steps_recorded);
        if (molecule.state === "completed") expect(molecule.steps_recorded).toBe(molecule.steps_total);
        if (molecule.state !== "running") expect(statuses(molecule)).not.toContain("running");
      }
    };
    fc.assert(fc.property(fc.constantFrom([], worked().slice(0, 3), worked()), picks, holds), {
      seed: 10,
      numRuns: 40,
    });
    expect(seen.size).toBe(13);
  });

  test("nothing but an answer moves a molecule that was handed here", () => {
    const stays = (some: [number, number][]) => [...taken([OFFERED], some, [COLLAPSED, HANDED])].length === 0;
    fc.assert(fc.property(picks, stays), { seed: 10, numRuns: 3 });
  });
});

test("a chain shows an event that is changed, dropped or moved, and not one that is respelt", () => {
  const events = chainOf([nucleated(), ...worked()]);
  const reversed = events.map((event) => Object.fromEntries(Object.entries(event).reverse()) as typeof event);
  expect(chainProblem(reversed)).toBeUndefined();
  const resealed = seal(events[1], recorded(1, "one", { evidence: "Forged" }), "alice", events[2].time);
  const broken = [events.with(2, { ...events[2], time: "" }), events.toSpliced(2, 1), events.with(2, resealed)];
  expect(broken.map((some) => chainProblem(some)?.seq)).toEqual([3, 3, 4]);
});
