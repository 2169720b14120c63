// The `gh pr` commands that only read. They print what gh prints into a pipe, on a terminal too.
import * as proposals from "../../operations/proposals.ts";
import type { Check, Note } from "../../universe/proposals/answers.ts";
import { latestReviews } from "../../universe/proposals/describe.ts";
import { type GhCommand, lackError, linesText, row, textOf, usageError } from "./command.ts";
import { type Fields, JSON_FLAGS, jsonReply } from "./json.ts";
import {
  CONCLUSIONS,
  lineCount,
  noteText,
  PULL_REQUEST_FIELDS,
  type PullRequest,
  pullRequestOf,
  reviewState,
  stateWithDraft,
  timeOf,
} from "./pull-request.ts";

/** For gh a merged pull request is a closed one too. */
const LISTED = new Map<unknown, "open" | "ended" | "landed" | "all">([
  ["open", "open"],
  ["closed", "ended"],
  ["merged", "landed"],
  ["all", "all"],
]);

const list: GhCommand = {
  usage: "pr list",
  alias: "ls",
  summary: "List proposals",
  flags: [
    "-s, --state <state>",
    "-A, --author <agent>",
    "-B, --base <branch>",
    "-H, --head <branch>",
    "-d, --draft",
    "-S, --search <words>",
    "-L, --limit <count>",
    ...JSON_FLAGS,
  ],
  run: async (session, flags) => {
    const state = LISTED.get(textOf(flags.state)?.toLowerCase() ?? "open");
    if (!state) throw usageError(`--state cannot be ${flags.state}`, "Give open, closed, merged or all.");
    const search = textOf(flags.search);
    const [qualifier] = search?.match(/(?<!\S)-?[a-z-]+:\S+/) ?? [];
    if (qualifier) throw lackError(`the search qualifier ${qualifier}`, "Search for words, and filter with flags.");
    const answer = await session.run(proposals.list, {
      state,
      search,
      by: flags.author === "@me" ? session.agent : textOf(flags.author),
      target: textOf(flags.base),
      branch: textOf(flags.head),
      draft: flags.draft as boolean | undefined,
      limit: Number(flags.limit ?? 30),
    });
    const pulls = answer.proposals.map((one) => pullRequestOf(session, one));
    const rows = answer.proposals.map((one) =>
      row(one.number, one.title, one.branch, stateWithDraft(one), timeOf(one.created_at) ?? ""),
    );
    return (await jsonReply(flags, PULL_REQUEST_FIELDS, pulls)) ?? { stdout: linesText(rows) };
  },
};

const statusOf = (note: Note): string => reviewState(note).toLowerCase().replace("_", " ") || "none";

function commentLines(note: Note): string[] {
  const facts = { author: note.agent_id, association: "member", edited: "false", status: statusOf(note) };
  return [...Object.entries(facts).map(([name, value]) => row(`${name}:`, value)), "--", noteText(note), "--"];
}

async function previewLines(pull: PullRequest): Promise<string[]> {
  const { title, agent_id, number, url, body } = pull.proposal;
  const reviewers = latestReviews((await pull.detail()).notes).map(
    (note) => `${note.agent_id} (${statusOf(note).replace(/^./, (first) => first.toUpperCase())})`,
  );
  const facts = {
    title,
    state: stateWithDraft(pull.proposal),
    author: agent_id,
    labels: "",
    assignees: "",
    reviewers: reviewers.join(", "),
    projects: "",
    milestone: "",
    number,
    url,
    additions: await lineCount(pull, "additions"),
    deletions: await lineCount(pull, "deletions"),
    "auto-merge": "disabled",
  };
  return [...Object.entries(facts).map(([name, value]) => row(`${name}:`, value)), "--", body];
}

const view: GhCommand = {
  usage: "pr view [proposal]",
  summary: "Show a proposal, or its comments",
  flags: ["-c, --comments", ...JSON_FLAGS],
  run: async (session, flags, [selector]) => {
    const proposal = await session.proposal(selector);
    const pull = pullRequestOf(session, proposal);
    return (
      (await jsonReply(flags, PULL_REQUEST_FIELDS, pull)) ?? {
        stdout: linesText(flags.comments ? proposal.notes.flatMap(commentLines) : await previewLines(pull)),
      }
    );
  },
};

const diff: GhCommand = {
  usage: "pr diff [proposal]",
  summary: "Show a proposal's changes as git would",
  flags: ["--name-only", "--color <when>"],
  run: async (session, { nameOnly, color }, [selector]) => {
    if (color !== undefined && color !== "never" && color !== "auto")
      throw lackError(`--color ${color}`, "For colour: cosm proposal diff");
    const files = await pullRequestOf(session, await session.proposal(selector)).files();
    if (nameOnly) return { stdout: linesText(files.map(({ path }) => path)) };
    return { stdout: Buffer.from(files.map(({ patch }) => patch).join(""), "latin1") };
  },
};

const BUCKETS = { passed: "pass", failed: "fail", skipped: "skipping" };
/** Those that stop a landing. */
const REQUIRED: readonly Check["name"][] = ["merge", "contracts", "leases"];

const checkFields = (link: string, time: string | undefined): Fields<Check> => ({
  bucket: ({ state }) => BUCKETS[state],
  completedAt: () => time,
  description: ({ description }) => description,
  event: () => "",
  link: () => link,
  name: ({ name }) => name,
  startedAt: () => time,
  state: ({ state }) => CONCLUSIONS[state],
  workflow: () => "cosm",
});

const checks: GhCommand = {
  usage: "pr checks [proposal]",
  summary: "Say whether it would land now. No check is ever pending, so --watch ends at once",
  flags: ["--required", "--watch", "--fail-fast", "-i, --interval <seconds>", ...JSON_FLAGS],
  run: async (session, flags, [selector]) => {
    const proposal = await session.proposal(selector);
    const all = await pullRequestOf(session, proposal).checks();
    const shown = all.filter(({ name }) => !flags.required || REQUIRED.includes(name));
    return (
      (await jsonReply(flags, checkFields(proposal.url, timeOf(new Date().toISOString())), shown)) ?? {
        stdout: linesText(
          shown.map(({ name, state, description }) => row(name, BUCKETS[state], 0, proposal.url, description)),
        ),
        status: shown.some(({ state }) => state === "failed") ? 1 : 0,
      }
    );
  },
};

export const readingCommands = [list, view, diff, checks];
