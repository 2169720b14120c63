// Facts and failures that are kept for later runs. They belong to no revision, and are seen from every branch.
import { addressOf } from "../../model/code.ts";
import { CosmError } from "../../model/errors.ts";
import { shortHash } from "../../model/hash.ts";
import { numberText } from "../../model/text.ts";
import { forLists, insertRows } from "../../store/rows.ts";
import type { Db, Tables } from "../../store/schema.ts";
import type { Code } from "../position.ts";
import { findSubject, type Subject, whereNow } from "../proposals/subjects.ts";
import type { Query } from "../requests.ts";
import type { Transactions } from "../transactions.ts";
import type { Memory, NewMemory } from "./index.ts";

export type MemoryRow = Tables["memories"];

const MOST_CHARACTERS = 2000;
const MOST_SUBJECTS = 20;
/** Of each kind. A recall reads them all. */
const MOST_MEMORIES = 1000;

export const subjectsOf = ({ subjects }: MemoryRow): Subject[] => JSON.parse(subjects);

export async function describeMemory(code: Code, row: MemoryRow): Promise<Memory> {
  const symbols: Memory["symbols"] = [];
  for (const then of subjectsOf(row)) {
    const now = await whereNow(code, then);
    const state = !now ? "gone" : now.version === then.version ? "unchanged" : "changed";
    symbols.push({ symbol_id: then.id, address: addressOf(now ?? then), state });
  }
  const { id, kind, text, agent_id, run_id, time } = row;
  return { id, kind, text, agent_id, ...(run_id !== null && { run_id }), time, symbols };
}

async function checkNote({ text, symbols }: NewMemory): Promise<void> {
  if (text.length > MOST_CHARACTERS || symbols.length > MOST_SUBJECTS) {
    const message = `A note has at most ${numberText(MOST_CHARACTERS)} characters and ${MOST_SUBJECTS} symbols`;
    throw new CosmError("too_large", message, "Keep to what a later run must know.");
  }
  const [secret] = await (await import("../write/secrets.ts")).newSecrets("note", "", text);
  if (secret) throw new CosmError("secret", `The note holds a secret (${secret.rule})`, "Leave it out of the note.");
}

/** Failures make way for newer ones. Facts were put there on purpose, so none goes unasked. */
async function keepWithinBounds(db: Db, kind: Memory["kind"]): Promise<void> {
  const rows = await db.selectFrom("memories").select("id").where("kind", "=", kind).orderBy("time", "desc").execute();
  const excess = rows.slice(MOST_MEMORIES).map(({ id }) => id);
  if (excess.length > 0 && kind === "fact") {
    const message = `There are ${numberText(MOST_MEMORIES)} facts already`;
    throw new CosmError("too_large", message, "Drop some: cosm memory forget ID");
  }
  await forLists(excess, (some) => db.deleteFrom("memories").where("id", "in", some).execute());
}

export async function noteMemory(run: Transactions, input: Query & NewMemory): Promise<Memory> {
  await checkNote(input);
  const { kind, text, agent, runId = null } = input;
  const [row, memory] = await run.query(input, async ({ disk, recorded }, now) => {
    const byId = new Map<string, Subject>();
    for (const query of input.symbols) {
      const subject = await findSubject(disk, recorded, query);
      if (subject) byId.set(subject.id, subject);
    }
    const id = shortHash(JSON.stringify([kind, text, [...byId.keys()].sort()]));
    const subjects = JSON.stringify([...byId.values()]);
    const made = { id, kind, text, subjects, agent_id: agent, run_id: runId, time: new Date(now).toISOString() };
    return [made, await describeMemory(disk, made)] as const;
  });
  await run.store.write(async (db) => {
    await insertRows(db, "memories", [row], "replace");
    await keepWithinBounds(db, kind);
  });
  return memory;
}

export async function forgetMemory(db: Db, id: string): Promise<void> {
  const { numDeletedRows } = await db.deleteFrom("memories").where("id", "=", id).executeTakeFirst();
  if (!numDeletedRows) throw new CosmError("not_found", `No note has the id ${id}`, "List them: cosm memory recall");
}
