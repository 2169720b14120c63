// `history` and `rollback`, which load no model's SDK.
import { listRuns, showRun } from "../../agent/history.ts";
import { CosmError } from "../../model/errors.ts";
import { brief } from "../../model/text.ts";
import type { Invocation, Outcome } from "../command.ts";
import { changeLines } from "../render/changes.ts";
import { colours, tamed } from "../terminal.ts";
import { asText, listLines, storyLines } from "./render.ts";

export async function history({ cwd, given }: Invocation): Promise<Outcome> {
  const { run, limit = 30 } = given as { run?: string; limit?: number };
  if (!Number.isInteger(limit) || limit < 1)
    throw new CosmError("usage", "limit: must be a whole number above 0", "See: cosm history --help");
  if (run !== undefined) {
    const story = await showRun({ cwd, run });
    return { value: story, text: () => asText(storyLines(tamed(story))) };
  }
  const runs = await listRuns({ cwd, limit });
  return { value: { runs }, text: () => asText(listLines(tamed(runs))) };
}

export async function rollback({ cwd, agent, given }: Invocation): Promise<Outcome> {
  const { rollbackRun } = await import("../../agent/rollback.ts");
  const value = await rollbackRun({ cwd, agent, run: given.run as string | undefined });
  const { run, revision, changes } = tamed(value);
  const lines = revision
    ? [`Undid ${run.run_id} as ${colours.yellow(brief(revision))}`, ...changeLines(changes)]
    : [`Discarded ${run.run_id}, which had not landed.`, colours.dim("cosm op undo brings its branch back.")];
  return { value, text: () => asText(lines), warnings: value.warnings };
}
