// Aider, given one message.
import { existsSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod";
import { CosmError } from "../../model/errors.ts";
import type { Usage } from "../../model/molecules/shapes.ts";
import { UNKNOWN_USAGE } from "../../model/molecules/usage.ts";
import type { StepOutcome, StepRequest } from "./adapter.ts";
import { wordsFor } from "./other-agent.ts";
import { runConfined } from "./program.ts";
import { usageOf } from "./usage.ts";

/** `--yes-always` would otherwise agree to upgrades, analytics, fetching pages and opening a browser. */
const SWITCHED_OFF = [
  ...["auto-commits", "dirty-commits", "gitignore", "analytics", "check-update", "show-release-notes"],
  ...["show-model-warnings", "detect-urls", "suggest-shell-commands", "fancy-input", "pretty", "stream"],
].map((name) => `--no-${name}`);

const sentSchema = z.object({
  event: z.literal("message_send"),
  properties: z.object({ prompt_tokens: z.number(), completion_tokens: z.number(), cost: z.number() }),
});

const textIn = (file: string): string => (existsSync(file) ? readFileSync(file, "utf8") : "");

/** What it prints is rounded, and its log of events is exact. Undefined if no model ever answered. */
function usageIn(log: string): Usage | undefined {
  const lines = textIn(log).split("\n").filter(Boolean);
  const sent = lines.flatMap((line) => sentSchema.safeParse(JSON.parse(line)).data?.properties ?? []);
  const total = (field: keyof (typeof sent)[number]): number => sent.reduce((sum, one) => sum + one[field], 0);
  // It gives 0 for a model whose price it does not know.
  return sent.length > 0
    ? usageOf(total("prompt_tokens"), total("completion_tokens"), total("cost") || null)
    : undefined;
}

function lastReplyIn(history: string): string {
  const last =
    textIn(history)
      .split(/^LLM RESPONSE .*\n/m)
      .at(-1) ?? "";
  return last.replace(/^ASSISTANT ?/gm, "").trim();
}

/** Aider finds and maps files through git alone, so the workspace has an index for as long as it runs. */
async function withGitIndex<Result>(
  request: StepRequest,
  folder: string,
  work: () => Promise<Result>,
): Promise<Result> {
  const { cwd } = request;
  const before = new Set(readdirSync(cwd));
  const commands = [
    ["git", "init", "--quiet", "--template=", `--separate-git-dir=${join(folder, "git")}`],
    ["git", "add", "--intent-to-add", "--", ".", ":!.cosm"],
  ];
  try {
    for (const words of before.has(".git") ? [] : commands) {
      const { status, output } = await runConfined({ ...request, words, egress: "allow", onOutput: () => {} });
      if (status !== 0) throw new CosmError("io", `git could not list the files: ${output.trim()}`, "Aider needs git.");
    }
    return await work();
  } finally {
    const left = readdirSync(cwd).filter((name) => !before.has(name) && /^\.(git$|aider\.tags\.cache)/.test(name));
    for (const name of left) rmSync(join(cwd, name), { recursive: true, force: true });
  }
}

export async function runAider(request: StepRequest): Promise<StepOutcome> {
  const { briefing, scratch, step } = request;
  const folder = mkdtempSync(join(scratch, "aider-"));
  const files = ["message-file", "analytics-log", "llm-history-file", "chat-history-file", "input-history-file"];
  const flags = files.map((name) => `--${name}=${join(folder, name)}`);
  const words = wordsFor("aider", request, ["--yes-always", ...SWITCHED_OFF, ...flags]);
  // A message that began with / or ! would be taken for a command.
  writeFileSync(join(folder, "message-file"), `Your briefing:\n\n${briefing}`);
  const { status, output } = await withGitIndex(request, folder, () => runConfined({ ...request, words }));
  const usage = usageIn(join(folder, "analytics-log"));
  // It exits with 0 even when it could not reach its model, or gave up on the model's edits.
  const isFinished = status === 0 && usage !== undefined && !/^Only \d+ reflections allowed/m.test(output);
  const answer = isFinished ? lastReplyIn(join(folder, "llm-history-file")) : `${output.trim()}\naider did not finish`;
  return { isFinished, answer, usage: usage ?? UNKNOWN_USAGE, model: step.model };
}
