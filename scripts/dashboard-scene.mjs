// Two weeks of made-up work on the camping example, for the dashboard's pictures. The models and prices are made up too.
import { randomUUID } from "node:crypto";
import { mock } from "node:test";

const HOUR_MS = 3_600_000;
const MODELS = {
  ada: "claude-opus",
  brook: "gpt-codex",
  cyrus: "claude-sonnet",
  dara: "gemini-pro",
  eli: "claude-sonnet",
};
const DOLLARS_PER_TOKEN = { "claude-opus": 21e-6, "gpt-codex": 8e-6, "claude-sonnet": 6e-6, "gemini-pro": 5e-6 };

/** Hours ago, agent, thousands of tokens, symbol, old text, new text, intent, prompt. */
const HISTORY = [
  [310, "ada", 41, "maxNights", "28", "21", "Limit a stay to three weeks"],
  [309, "cyrus", 37, "MAX_NIGHTS", "28", "21", "Quote at most three weeks"],
  [285, "brook", 88, "quoteTimeout", "3 *", "2 *", "Give up on a slow quote sooner"],
  [262, "dara", 64, "season_percent", "(7, 8)", "(6, 7, 8)", "Count June as high season"],
  [
    260,
    "ada",
    52,
    "Booking.Validate",
    "the guest needs a name",
    "please give the guest's name",
    "Ask for the name politely",
  ],
  [236, "eli", 95, "formatPrice", '"en-US"', "undefined", "Show prices in the guest's locale"],
  [190, "ada", 73, "failure", "in a moment", "in a minute", "Say when to try again"],
  [188, "brook", 61, "Router.Dispatch", "nothing is at %s", "no route matches %s", "Name the route in a 404"],
  [165, "cyrus", 120, "EXTRA_PERSON_CENTS", "500", "600", "Raise the price of an extra person"],
  [163, "dara", 58, "LONG_STAY_PERCENT", "10", "12", "Make long stays cheaper"],
  [140, "ada", 96, "Desk.book", "there is no site %q", "no site has the id %q", "Explain an unknown site"],
  [139, "eli", 70, "confirmation", "is yours for", "is booked for", "Reword the confirmation"],
  [
    116,
    "brook",
    132,
    "match",
    "map[string]string{}",
    "make(map[string]string, len(pattern))",
    "Size the parameters once",
  ],
  [92, "maya", 0, "TAX_PERCENT", "7", "8", "Follow the new tax rate"],
  [91, "dara", 104, "BASE_CENTS", "7500", "7900", "Reprice the cabins"],
  [68, "ada", 67, "ErrTaken", "is taken on", "is already booked on", "Reword a clash of bookings"],
  [
    66,
    "brook",
    49,
    "Router.Handle",
    "%s is added twice",
    "%s is registered twice",
    "Reword the panic for a repeated route",
  ],
  [44, "cyrus", 140, "PEOPLE_INCLUDED", "2", "3", "Include a third person in the price"],
  [43, "ada", 38, "bookAnySite", "No site is free", "Sorry, no site is free", "Apologise when we are full"],
  [22, "dara", 83, "nightly_rate", "20 if", "15 if", "Lower the weekend surcharge"],
  [20, "brook", 77, "Booking.Validate", "a stay is 1 to", "a stay lasts 1 to", "Reword the limit on nights"],
  [3, "cyrus", 46, "Fail", "that cannot be served", "that we cannot serve", "Reword the comment on Fail"],
  [
    0.2,
    "brook",
    54,
    "Fail",
    "\treturn Response{Status: status, Body: Problem{Error: fmt.Sprintf(format, args...)}}",
    `\twords := fmt.Sprintf(format, args...)
\tif status == 500 {
\t\twords = "something went wrong on our side"
\t}
\treturn Response{Status: status, Body: Problem{words}}`,
    "Keep internal errors away from guests",
    "A guest was shown a database error. Make sure that no 500 ever carries details.",
  ],
];

const LEASES = [
  ["dara", 150, ["nightly_rate"], "Add a rate for public holidays"],
  ["ada", 300, ["Fail"], "Add a code that clients can switch on"],
  ["brook", 180, ["Router.Dispatch", "Gateway.HandleRequest"], "Answer HEAD wherever GET is served"],
  ["cyrus", 240, ["Desk.book"], "Refuse a stay that starts in the past"],
  ["dara", 90, ["ShardWorker.SyncTick"], "Back off while pricing is busy"],
  ["eli", 120, ["CampingClient.book"], "Retry a booking that timed out"],
];

function lineageOf(agent, thousands, prompt) {
  const model = MODELS[agent];
  const tokens = thousands * 1013;
  return (
    model && { model, tokens, prompt, cost_usd: tokens * DOLLARS_PER_TOKEN[model], run_id: `run-${agent}-${thousands}` }
  );
}

/** Runs `work` with the clock set back. */
export async function hoursAgo(hours, work) {
  mock.timers.enable({ apis: ["Date"], now: Date.now() - hours * HOUR_MS });
  try {
    return await work();
  } finally {
    mock.timers.reset();
  }
}

async function propose({ run, universe }, agent, branch, words, steps) {
  await universe.createBranch({ agent, requestId: randomUUID(), name: branch, parent: (await universe.info()).trunk });
  for (const [intent, thousands, ...edits] of steps) {
    const lineage = lineageOf(agent, thousands, words.body);
    const request = { agent, requestId: randomUUID(), at: { branch }, operation: "edit", intent, lineage };
    await universe.write({ ...request, action: { type: "edit", edits } });
  }
  await run("proposal.create", { branch, ...words }, { agent });
}

async function proposals(open) {
  const body = "Guests who book a month ahead get 5% off. It does not add to the discount for a long stay.";
  const isEarly = "def is_early(stay: Stay) -> bool:\n    return stay.arrive - date.today() >= timedelta(days=30)\n";
  const discount = `def discount(stay: Stay, cents: int) -> int:
    """The better of the two discounts, never both."""
    if stay.nights >= LONG_STAY_NIGHTS:
        return percent_of(cents, LONG_STAY_PERCENT)
    return percent_of(cents, 5) if is_early(stay) else 0
`;
  await propose(open, "ada", "early-bird", { title: "Give a discount for booking early", body }, [
    ["Tell an early booking", 24, { op: "add", path: "pricing/quote.py", source: isEarly, before: "discount" }],
    ["Discount early bookings", 31, { op: "edit", symbol: "discount", source: discount }],
  ]);
  await propose(open, "eli", "sunday-nights", { title: "Count Sunday nights as weekend" }, [
    ["Count Sunday nights", 18, { op: "replace", symbol: "is_weekend", old: "(4, 5)", new: "(4, 5, 6)" }],
  ]);
  const note = (name, agent, input) => open.run(`proposal.${name}`, input, { agent });
  await note("comment", "brook", {
    proposal: 1,
    symbol: "is_early",
    body: "Whose today is this: the server's or the campsite's?",
  });
  await note("comment", "ada", { proposal: 1, symbol: "is_early", body: "They are the same: pricing runs on site." });
  await note("request-changes", "maya", { proposal: 2, body: "Sundays are our quietest nights. Keep them cheap." });
  await note("approve", "maya", { proposal: 1, body: "Matches what we promised in the newsletter." });
}

/** `open` is as `openUniverse` gives it, on a fresh copy of the example. */
export async function stage(open) {
  for (const [hours, agent, thousands, symbol, replace, replacement, intent, prompt] of HISTORY) {
    const edit = { symbol, replace, with: replacement, intent, lineage: lineageOf(agent, thousands, prompt) };
    await hoursAgo(hours, async () => {
      await open.run("show", { symbol }, { agent });
      await open.run("edit", edit, { agent });
    });
  }
  await hoursAgo(0.1, () => proposals(open));
  for (const [at, [agent, ttl, symbols, intent]] of LEASES.entries())
    await hoursAgo((LEASES.length - at) * 0.004, () => open.run("lease.acquire", { symbols, ttl, intent }, { agent }));
}
