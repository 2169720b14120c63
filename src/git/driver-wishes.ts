// What git wants of a merge and does not tell a driver.
import { existsSync, readFileSync } from "node:fs";
import { resolve } from "node:path";
import type { Side, Versions } from "../merge/versions.ts";
import { tryGit } from "./program.ts";

const textIn = (file: string): string => (existsSync(file) ? readFileSync(file, "utf8") : "");

/** One of the files in which a rebase or a series of picks keeps its state; empty when none is under way. */
async function stateFile(folder: string, name: string): Promise<string> {
  const { status, stdout } = await tryGit(folder, ["rev-parse", "--git-path", name]);
  return status === 0 ? textIn(resolve(folder, stdout.toString().trim())) : "";
}

/** Git before 2.44 passes no labels, but a merge has the other side's name in the environment, and a rebase on disk. */
export async function labelsOf(folder: string, given: Partial<Versions<string>>): Promise<Versions<string>> {
  const { base, ours, theirs } = given;
  if (ours && theirs && ours !== "%X") return { base: base || "base", ours, theirs };
  const [merged] = Object.entries(process.env).filter(([name]) => /^GITHEAD_[0-9a-f]{40,}$/.test(name));
  if (merged?.[1]) return { base: "base", ours: "HEAD", theirs: merged[1] };
  const [, hash, subject] =
    /([0-9a-f]{7})[0-9a-f]{33,} (.*)\n$/.exec(await stateFile(folder, "rebase-merge/done")) ?? [];
  if (!hash) return { base: "base", ours: "HEAD", theirs: "theirs" };
  return { base: `parent of ${hash} (${subject})`, ours: "HEAD", theirs: `${hash} (${subject})` };
}

/**
 * The side that `-X ours` or `-X theirs` names. Git's arguments are read where the system lists them one by one, as Linux
 * does. `ps` joins them with spaces, so that words in a message could settle a conflict.
 */
export async function favouredSide(folder: string, gitProcess: number): Promise<Side | undefined> {
  const words = textIn(`/proc/${gitProcess}/cmdline`).split("\0");
  const given = words.map((word, at) =>
    /^(-X|--strategy-option)$/.test(words[at - 1] ?? "") ? word : /^(?:-X|--strategy-option=)(.+)/.exec(word)?.[1],
  );
  const isResumed = words.some((word) => word === "--continue" || word === "--skip");
  const kept = isResumed
    ? (await stateFile(folder, "rebase-merge/strategy_opts")) + (await stateFile(folder, "sequencer/opts"))
    : "";
  const resumed = [...kept.matchAll(/(?:--|strategy-option = |^"| ")(\w+)/g)].map(([, option]) => option);
  return [...resumed, ...given].findLast((option) => option === "ours" || option === "theirs");
}
