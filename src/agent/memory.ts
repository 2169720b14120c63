// What a run learns from earlier ones, and leaves for later ones. A run goes on without either.

import { clipped } from "../model/text.ts";
import { note, recall } from "../operations/memory.ts";
import { perform } from "../operations/tools/tool.ts";
import { bounded } from "./conversation.ts";
import { unlessRefused } from "./refused.ts";
import type { Sitting } from "./sitting.ts";
import { reportOf, type Verdict } from "./verdict.ts";

const MOST_SYMBOLS = 20;
const MOST_RECALLED = 8;

export async function recalled({ seat, run }: Sitting, symbols: readonly string[]): Promise<string[]> {
  const asked = { symbols: symbols.slice(0, MOST_SYMBOLS), query: clipped(run.task, 500), limit: MOST_RECALLED };
  const { memories = [] } = (await perform(recall, asked, seat).catch(unlessRefused)) ?? {};
  return memories.map(({ kind, text, symbols: about }) => {
    const where = about.map(({ address, state }) => (state === "unchanged" ? address : `${address} (${state} since)`));
    return `${kind}${where.length > 0 ? ` at ${where.join(", ")}` : ""}: ${JSON.stringify(text)}`;
  });
}

export async function noteFailure(
  { seat, run, universe, checkpoint, parts }: Sitting,
  verdict: Verdict,
): Promise<void> {
  const between = { from: checkpoint.base, to: verdict.revision, withPatches: true };
  const changes = await universe.diff({ agent: run.agent_id, at: { branch: run.branch }, ...between });
  const [tried, outcome] = parts.redactor.data([changes.map(({ patch }) => patch).join(""), reportOf(verdict)]);
  const symbols = changes.filter(({ op }) => op !== "removed").map(({ address, path }) => address ?? path);
  const text = `This change failed:\n${bounded(tried, 700)}\n${bounded(outcome, 1000)}`;
  const noted = { kind: "failure", text, symbols: symbols.slice(0, MOST_SYMBOLS), runId: run.run_id } as const;
  await perform(note, noted, seat).catch(unlessRefused);
}
