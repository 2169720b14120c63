// A made-up mission on the camping example, for the picture of the fleet page.

const STEPS = [
  ["plan", "model", []],
  ["build", "agent", ["plan"]],
  ["review", "agent", ["build"]],
].map(([id, kind, needs]) => ({ id, kind, needs, prompt: id, gates: [], attempts: 3 }));

const PRICED = { input_tokens: 41_200, output_tokens: 3100, cost_usd: 0.17 };
const UNPRICED = { input_tokens: 28_400, output_tokens: 1900, cost_usd: null };

/** Id, title, needs, machine, the usage of each recorded step, and last moves. */
const MISSION = [
  ["3f9a1c2e", "Keep prices in cents", [], "laptop", [PRICED, PRICED, PRICED], "completed", "landed"],
  ["77c04be1", "Discount early bookings", ["3f9a1c2e"], "build-1", [PRICED, PRICED]],
  ["b21d90aa", "Let guests cancel a booking", [], "build-2", [PRICED]],
  ["0c5e83f7", "Document the booking rules", [], "laptop", [UNPRICED]],
  ["e48a2d16", "Show the discount in a quote", ["3f9a1c2e", "77c04be1"]],
  ["5d73f0c9", "Refund a cancelled booking", ["b21d90aa"]],
  ["9ab6517d", "Time out a slow quote", [], undefined, [], "queued"],
  ["c1f8e204", "Fix the double booking", [], "build-1", [PRICED], "stuck"],
];

const LAST_MOVES = {
  queued: {},
  completed: { epoch: 1 },
  landed: { revision: null, verified: true },
  stuck: { reason: "TestBookTwice still fails" },
};

export async function stageFleet({ universe }) {
  const { trunk } = await universe.info();
  const revision = await universe.revisionOf({ revision: trunk });
  const common = { formula: "feature", role: "builder", variables: {}, steps: STEPS, gates: [], symbols: [] };
  const done = { epoch: 1, evidence: "", claims: [], checkpoint: { base: revision, revision, files: [] } };
  for (const [id, title, needs, machine, usages = [], ...last] of MISSION) {
    const molecule = `mol-${id}`;
    const own = { title, needs: needs.map((need) => `mol-${need}`), target: trunk, egress: "allow", trace_id: "" };
    const worker = { name: `${molecule}/1`, machine, pid: null, started: null, path: "" };
    const moves = [
      { event: "nucleated", spec: { ...common, ...own } },
      ...(machine ? [{ event: "tackled", epoch: 1, worker }] : []),
      ...usages.map((usage, at) => ({ event: "step_recorded", step: STEPS[at].id, usage, ...done })),
      ...last.map((event) => ({ event, ...LAST_MOVES[event] })),
    ];
    await universe.appendMoves({ agent: "maya", molecule, moves });
  }
}
