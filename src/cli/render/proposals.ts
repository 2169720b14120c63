import { brief, plural } from "../../model/text.ts";
import type { Check, Note, Proposal, ProposalChanges, ProposalDetail } from "../../universe/proposals/answers.ts";
import { colours, columns } from "../terminal.ts";
import { changeLines, firstLine } from "./changes.ts";
import { flagLines, stateText } from "./verification.ts";

const MOST_LISTED = 30;

function standingText({ state, draft }: Proposal): string {
  if (state === "open") return draft ? colours.dim("draft") : colours.green(state);
  return state === "landed" ? colours.cyan(state) : colours.red(state);
}

function reviewText({ review, approved_by, changes_requested_by }: Proposal): string {
  return {
    approved: `approved by ${approved_by.join(", ")}`,
    changes_requested: `changes requested by ${changes_requested_by.join(", ")}`,
    stale: "approved before newer work",
    none: "not reviewed",
  }[review];
}

/** `verb` is what the command did, in the past tense. */
export function proposalLine(verb: string, { number, title, branch, target }: Proposal): string {
  return `${verb} ${colours.bold(`#${number}`)} ${title} (${branch} → ${target})`;
}

export function proposalListLines(proposals: readonly Proposal[]): string[] {
  if (proposals.length === 0) return ["No proposals."];
  return columns(
    proposals.map((one) => [
      colours.bold(`#${one.number}`),
      standingText(one),
      stateText(one.verification),
      one.title,
      `${one.branch} → ${one.target}`,
      one.agent_id,
      colours.dim(reviewText(one)),
    ]),
  );
}

function noteLines({ kind, agent_id, address, outdated, revision, body }: Note): string[] {
  const did = { comment: "commented", approval: "approved", changes_requested: "requested changes" }[kind];
  const age = outdated ? colours.yellow(kind === "approval" ? " (stale)" : " (outdated)") : "";
  const heading = `  ${colours.bold(agent_id)} ${did}${address ? ` on ${address}` : ""} at ${brief(revision)}${age}`;
  return [
    heading,
    ...(body === ""
      ? []
      : body
          .trimEnd()
          .split("\n")
          .map((line) => `    ${line}`)),
  ];
}

function radiusLines(radius: ProposalChanges["blast_radius"]): string[] {
  if (!radius) return [];
  const { impact, page, unresolved } = radius;
  const rows = impact
    .slice(0, MOST_LISTED)
    .map(({ depth, address, confidence }) => [String(depth), address, colours.dim(confidence)]);
  const rest = [
    page.total > rows.length && `and ${page.total - rows.length} more`,
    unresolved.total > 0 && `${plural(unresolved.total, "use")} of these names could not be resolved`,
  ];
  return [...columns(rows, "  "), ...rest.flatMap((line) => (line ? [colours.dim(`  ${line}`)] : []))];
}

export function proposalLines(proposal: ProposalDetail & ProposalChanges): string[] {
  const { number, title, body, agent_id, branch, target, revision, revisions, changes, notes } = proposal;
  const section = (heading: string, lines: string[]): string[] =>
    lines.length > 0 ? ["", colours.bold(`${heading}:`), ...lines] : [];
  const history = revisions.map((one) => [colours.yellow(brief(one.revision)), one.agent_id, firstLine(one.intent)]);
  return [
    colours.bold(`#${number} ${title}`),
    `${standingText(proposal)} · ${stateText(proposal.verification)} · ${agent_id} · ${branch} → ${target} at ${brief(revision)} · ${reviewText(proposal)}`,
    ...flagLines(proposal.verification.flags),
    ...(body === "" ? [] : ["", body.trimEnd()]),
    ...section("Revisions", columns(history, "  ")),
    ...section("Changes", changeLines(changes, MOST_LISTED)),
    ...section("Blast radius", radiusLines(proposal.blast_radius)),
    ...section("Comments and reviews", notes.flatMap(noteLines)),
  ];
}

export function checkLines(checks: readonly Check[]): string[] {
  const tints = { passed: colours.green, failed: colours.red, skipped: colours.dim };
  return columns(checks.map(({ name, state, description }) => [name, tints[state](state), description]));
}
