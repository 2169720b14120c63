import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { beforeEach, vi } from "vitest";
import { initUniverse } from "../index.ts";
import { type Files, SHOP, scratch, seatAt } from "./repository.ts";

/** Call at the top of a test file: git then knows a user, and none of this machine's settings. */
export function withPlainGit() {
  beforeEach(() => {
    const home = scratch({ gitconfig: "[user]\nname = Dana\nemail = dana@example.com\n[maintenance]\nauto = false\n" });
    vi.stubEnv("GIT_CONFIG_GLOBAL", join(home, "gitconfig"));
    vi.stubEnv("GIT_CONFIG_NOSYSTEM", "1");
    vi.stubEnv("XDG_CONFIG_HOME", home);
    vi.stubEnv("GIT_EDITOR", "true");
    return () => void vi.unstubAllEnvs();
  });
}

/** Without git, cosm records a checkout and follows the trunk just as it did before it knew of commits. */
export async function withoutGit<Result>(work: () => Promise<Result>) {
  const path = process.env.PATH;
  vi.stubEnv("PATH", scratch());
  return work().finally(() => vi.stubEnv("PATH", path));
}

export const gitIn =
  (cwd: string) =>
  (...words: string[]) =>
    execFileSync("git", words, { cwd, encoding: "utf8", stdio: "pipe" }).trimEnd();

/** A repository with one commit on `main`, made after these settings. */
export function gitRepository(files: Files = SHOP, settings: Record<string, string> = {}) {
  const root = scratch(files);
  const git = gitIn(root);
  git("init", "-qb", "main");
  for (const [key, value] of Object.entries(settings)) git("config", key, value);
  git("add", "-A");
  git("commit", "-qm", "Start");
  return { root, git };
}

export async function seatInCheckout(root: string, agent?: string) {
  const seat = await seatAt(root, agent);
  const git = gitIn(root);
  return {
    ...seat,
    git,
    gitCommit(message = "Work") {
      git("add", "-A");
      git("commit", "-qm", message);
    },
    intents: async (target?: string) =>
      (await seat.run("log", { target })).revisions.map(({ intent }) => intent.trim()),
    /** What `status` says, in brief. */
    async standing() {
      const { branch, changes, git: checkout, shelved } = await seat.run("status");
      return {
        branch,
        changes: changes.length,
        pending: checkout?.pending,
        shelved: shelved.map(({ intent }) => intent),
      };
    },
    worktree(name: string) {
      const path = join(scratch(), name);
      git("worktree", "add", "-qb", name, path);
      return path;
    },
  };
}

/** A repository in which `cosm init` has run, and alice's seat there. */
export async function checkout(files?: Files, settings?: Record<string, string>) {
  const { root } = gitRepository(files, settings);
  await initUniverse(root, { name: "shop", agent: "owner" });
  return seatInCheckout(root);
}

export const clean = { branch: "main", changes: 0, pending: 0, shelved: [] };
