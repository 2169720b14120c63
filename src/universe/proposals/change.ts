// Opening, amending and reviewing proposals. None of it moves a branch, so none of it is in the operation log.
import { CosmError } from "../../model/errors.ts";
import { shellWord } from "../../model/text.ts";
import { takeNumbers } from "../../store/rows.ts";
import { homeOf, unlandedBelow } from "../branches.ts";
import { Code } from "../position.ts";
import { readBranch } from "../refs.ts";
import type { Snapshot } from "../snapshot.ts";
import type { Transactions } from "../transactions.ts";
import type { Acting } from "../universe.ts";
import { assertNoSecret } from "../write/checks.ts";
import type { Note, Proposal } from "./answers.ts";
import { describeNote, describeProposal, notesOf } from "./describe.ts";
import type { Amendment, NewNote, NewProposal } from "./index.ts";
import { assertHead, assertOpen } from "./refusals.ts";
import { currentProposal, openProposals, type ProposalRow, saveProposal, urlOf, type Work, workOf } from "./rows.ts";
import { findSubject } from "./subjects.ts";

const MOST_TITLE_CHARACTERS = 256;
const MOST_BODY_CHARACTERS = 65_536;

type Words = { title?: string; body?: string; allowSecrets?: boolean };

async function checkWords({ title, body = "", allowSecrets }: Words): Promise<void> {
  if (title !== undefined && (!/^[^\r\n]+$/.test(title.trim()) || title.length > MOST_TITLE_CHARACTERS))
    throw new CosmError(
      "usage",
      `A title is one line of up to ${MOST_TITLE_CHARACTERS} characters`,
      "Put the rest in the body.",
    );
  if (body.length > MOST_BODY_CHARACTERS)
    throw new CosmError("too_large", `The text is over the limit of ${MOST_BODY_CHARACTERS} characters`, "Shorten it.");
  if (allowSecrets) return;
  if (title) await assertNoSecret("the title", "", title);
  if (body) await assertNoSecret("the text", "", body);
}

/** Applies a request once, and gives its proposal as that is now, with the id of the note that it made. */
async function applyOnce(
  snapshot: Snapshot,
  { requestId }: Acting,
  apply: () => Promise<{ number: number; note?: number }>,
): Promise<{ row: ProposalRow; note: number }> {
  const { db } = snapshot;
  let done = await db
    .selectFrom("proposal_requests")
    .selectAll()
    .where("request_id", "=", requestId)
    .executeTakeFirst();
  if (!done) {
    const { number, note = 0 } = await apply();
    done = { request_id: requestId, proposal: number, note };
    await db.insertInto("proposal_requests").values(done).execute();
  }
  return { row: await currentProposal(snapshot, String(done.proposal)), note: done.note };
}

type Heads = Pick<ProposalRow, "branch" | "target" | "revision" | "target_revision">;

/** Refuses a branch that has nothing for its target, or that has an open proposal other than `number`. */
async function proposable(snapshot: Snapshot, branch: string, target: string, number?: number): Promise<[Heads, Work]> {
  const { db, trunk } = snapshot;
  if (branch === trunk || branch === target) {
    const message =
      branch === trunk ? `${trunk} is the trunk, and cannot be proposed` : `${branch} cannot go onto itself`;
    throw new CosmError(
      "invalid",
      message,
      "Propose from a branch of its own: cosm switch -c NAME, or git switch -c NAME",
    );
  }
  const home = await homeOf(snapshot, branch);
  if (target === trunk && home !== trunk)
    throw new CosmError("invalid", `${branch} was made on ${home}, and lands there`, `Propose it onto ${home}.`);
  const other = (await openProposals(db)).find((row) => row.branch === branch && row.number !== number);
  if (other) {
    const url = urlOf(snapshot, other.number);
    const hint = `New work on the branch joins it. See: cosm proposal view ${other.number}`;
    throw new CosmError("exists", `A proposal from ${branch} already exists: ${url}`, hint, {
      proposal: other.number,
      url,
    });
  }
  const [ours, theirs] = [await readBranch(db, branch), await readBranch(db, target)];
  const heads = { branch, target, revision: ours.revision, target_revision: theirs.revision };
  const work = await workOf(db, heads);
  if (work.own.length > 0) return [heads, work];
  throw new CosmError(
    "invalid",
    `${branch} has no revision that ${target} lacks`,
    `Record the work on ${shellWord(branch)} first: cosm commit -m INTENT`,
  );
}

/** One revision gives its own words; several, the branch's name and a list. */
function wordsFor({ branch, fill }: NewProposal, { own }: Work): { title: string; body: string } {
  const intents = own.map(({ intent }) => intent.trim().split(/\r\n?|\n/));
  const [[title = "", ...rest] = []] = intents;
  if ((intents.length === 1 || fill === "first") && title !== "")
    return { title: title.slice(0, MOST_TITLE_CHARACTERS), body: rest.join("\n").trim() };
  const items = intents.map(
    (lines) => `- ${(fill === "all" ? lines.filter(Boolean) : lines.slice(0, 1)).join("\n  ")}`,
  );
  return { title: branch.replace(/[-_]/g, " "), body: items.join("\n") };
}

export async function createProposal(run: Transactions, input: Acting & NewProposal): Promise<Proposal> {
  const { agent, branch, title, body, draft = false } = input;
  await checkWords(input);
  return run.write(async (snapshot) => {
    const { row } = await applyOnce(snapshot, input, async () => {
      const target = input.target ?? (await unlandedBelow(snapshot, branch)).at(-1) ?? (await homeOf(snapshot, branch));
      const [heads, work] = await proposable(snapshot, branch, target);
      const words = title === undefined || input.fill ? wordsFor(input, work) : { title, body: "" };
      const now = new Date().toISOString();
      const created: ProposalRow = {
        number: await takeNumbers(snapshot.db, "proposal"),
        title: title?.trim() ?? words.title,
        body: body ?? words.body,
        ...heads,
        agent_id: agent,
        state: "open",
        draft: Number(draft),
        landed_as: null,
        created_at: now,
        updated_at: now,
        ended_at: null,
        ended_by: null,
      };
      return saveProposal(snapshot, created, "opened", agent);
    });
    return describeProposal(snapshot, row);
  });
}

async function amended(snapshot: Snapshot, row: ProposalRow, input: Acting & Amendment): Promise<ProposalRow> {
  const { agent, title = row.title, body = row.body, target = row.target, state = row.state } = input;
  const draft = Number(input.draft ?? row.draft);
  const next = { ...row, title: title.trim(), body, draft, state };
  const isReopened = row.state === "closed" && state === "open";
  if (!isReopened && (state !== row.state || target !== row.target || draft !== row.draft)) assertOpen(row);
  if (isReopened || target !== row.target) {
    const [heads] = await proposable(snapshot, row.branch, target, row.number);
    Object.assign(next, heads, { ended_at: null, ended_by: null });
  }
  // Another target shows other work, and on a protected trunk an approval is a key.
  if (target !== row.target && snapshot.settings["trunk.protected"])
    await snapshot.db.updateTable("proposal_notes").set({ tree: "" }).where("proposal", "=", row.number).execute();
  return state === "closed" && row.state === "open"
    ? { ...next, ended_at: new Date().toISOString(), ended_by: agent }
    : next;
}

export async function amendProposal(run: Transactions, input: Acting & Amendment): Promise<Proposal> {
  await checkWords(input);
  return run.write(async (snapshot) => {
    const { row } = await applyOnce(snapshot, input, async () => {
      const before = await currentProposal(snapshot, input.proposal);
      const after = await amended(snapshot, before, input);
      if (JSON.stringify(after) === JSON.stringify(before)) return before;
      const event = after.state === before.state ? "edited" : after.state === "open" ? "reopened" : "closed";
      return saveProposal(snapshot, after, event, input.agent);
    });
    return describeProposal(snapshot, row);
  });
}

function assertMayReview(row: ProposalRow, { own }: Work, { agent, kind }: Acting & NewNote): void {
  assertOpen(row);
  const isAuthor = row.agent_id === agent;
  if (!isAuthor && !(kind === "approval" && own.some((revision) => revision.agent === agent))) return;
  const message = `${agent} ${isAuthor ? "opened" : "wrote part of"} proposal #${row.number}, and cannot ${kind === "approval" ? "approve" : "request changes to"} it`;
  throw new CosmError("invalid", message, `Ask another agent, or comment: cosm proposal comment ${row.number} -m TEXT`);
}

const NOTE_EVENTS: Record<Note["kind"], string> = {
  comment: "commented",
  approval: "approved",
  changes_requested: "changes_requested",
};

async function storeNote(snapshot: Snapshot, input: Acting & NewNote): Promise<{ number: number; note: number }> {
  const { db } = snapshot;
  const { agent, kind, body, symbol } = input;
  const row = await currentProposal(snapshot, input.proposal);
  const work = await workOf(db, row);
  const { head, base } = work;
  assertHead(row.number, head, input.revision);
  if (kind !== "comment") assertMayReview(row, work, input);
  const subject =
    symbol === undefined ? undefined : await findSubject(Code.of(snapshot, head), Code.of(snapshot, base), symbol);
  const id = await takeNumbers(db, "proposal_note");
  const seen = { revision: head.hash, tree: head.tree, subject: subject ? JSON.stringify(subject) : null };
  await db
    .insertInto("proposal_notes")
    .values({ proposal: row.number, id, kind, agent_id: agent, body, time: new Date().toISOString(), ...seen })
    .execute();
  await saveProposal(snapshot, row, NOTE_EVENTS[kind], agent, { note: id, symbol_id: subject?.id });
  return { number: row.number, note: id };
}

export async function addNote(run: Transactions, input: Acting & NewNote): Promise<{ proposal: Proposal; note: Note }> {
  if (input.kind !== "approval" && input.body.trim() === "")
    throw new CosmError("usage", "The text is empty", 'Say what you mean: -m "…"');
  await checkWords(input);
  return run.write(async (snapshot) => {
    const { row, note: id } = await applyOnce(snapshot, input, () => storeNote(snapshot, input));
    const note = (await notesOf(snapshot.db, row.number)).find((one) => one.id === id);
    if (!note)
      throw new CosmError("invalid", `The id ${input.requestId} was another request's`, "Send it with a new id.");
    const { head } = await workOf(snapshot.db, row);
    return { proposal: await describeProposal(snapshot, row), note: await describeNote(Code.of(snapshot, head), note) };
  });
}
