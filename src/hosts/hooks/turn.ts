// The lineage of the turn that an agent is in.
import { randomUUID } from "node:crypto";
import { closeSync, fstatSync, openSync, readSync } from "node:fs";
import { isDeepStrictEqual } from "node:util";
import type { Lineage } from "../../model/shapes.ts";
import type { Roster } from "../roster.ts";
import type { HookEvent } from "./event.ts";

const TAIL_BYTES = 256_000;
const LONGEST_PROMPT = 20_000;

/** A write that carries a secret is refused, and the agent could do nothing about one in its prompt. */
export async function withoutSecret(text: string | undefined): Promise<string | undefined> {
  if (!text) return undefined;
  const { newSecrets } = await import("../../universe/write/secrets.ts");
  return (await newSecrets("the prompt", "", text)).length === 0 ? text : undefined;
}

/** For a host whose events do not name the model. Its transcript is no published format, so it may well say nothing. */
function modelIn(transcript: string | undefined): string | undefined {
  let file: number | undefined;
  try {
    file = openSync(transcript ?? "", "r");
    const tail = Buffer.alloc(TAIL_BYTES);
    const length = readSync(file, tail, 0, TAIL_BYTES, Math.max(0, fstatSync(file).size - TAIL_BYTES));
    return [...tail.toString("latin1", 0, length).matchAll(/"model": ?"(\w[\w.:/@-]*)"/g)].at(-1)?.[1];
  } catch {
    return undefined;
  } finally {
    if (file !== undefined) closeSync(file);
  }
}

/** Any hook can begin a turn, since some hosts report no prompt. A sub-agent's work is part of its parent's run. */
export async function noteTurn(roster: Roster, event: HookEvent, agent: string, parent?: string): Promise<Lineage> {
  const known = roster.turns.get(agent);
  const above = parent === undefined ? undefined : roster.turns.get(parent);
  const isNext = event.moment === "prompt" || (!parent && event.turn !== undefined && event.turn !== known?.run_id);
  const turn: Lineage =
    known && !isNext
      ? { ...known }
      : {
          run_id: above?.run_id ?? event.turn ?? randomUUID(),
          prompt: (await withoutSecret(event.prompt?.slice(0, LONGEST_PROMPT))) ?? above?.prompt,
        };
  turn.model = event.model ?? (event.moment === "before" ? modelIn(event.transcript) : undefined) ?? known?.model;
  const lineage: Lineage = Object.fromEntries(Object.entries(turn).filter(([, value]) => value));
  if (!isDeepStrictEqual(lineage, known)) roster.turns.put(agent, lineage);
  return lineage;
}
