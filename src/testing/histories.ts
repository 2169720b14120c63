// Git repositories for the tests of import, export and the remote helper, made with the real git.
import { spawnSync } from "node:child_process";
import { rmSync } from "node:fs";
import { devNull } from "node:os";
import { join } from "node:path";
import { expect } from "vitest";
import { gitEnvironment } from "../git/program.ts";
import { gitImport } from "../operations/git-history.ts";
import { runOperation } from "../operations/operation.ts";
import { type Seat, scratch, seatAt, writeFiles } from "./repository.ts";

export function gitAt(folder: string, env: Record<string, string> = {}) {
  let clock = 1_700_000_000;
  const attempt = (args: string[], input?: string | Uint8Array) => {
    const date = `${clock++} +0545`;
    const settings = {
      GIT_CONFIG_GLOBAL: devNull,
      GIT_CONFIG_NOSYSTEM: "1",
      GIT_AUTHOR_DATE: date,
      GIT_COMMITTER_DATE: date,
    };
    const words = ["-c", "user.name=Grace", "-c", "user.email=grace@example.com", ...args];
    return spawnSync("git", words, {
      cwd: folder,
      input,
      encoding: "utf8",
      env: gitEnvironment({ ...settings, ...env }),
    });
  };
  const feed = (input: string | Uint8Array | undefined, ...args: string[]) => {
    const { status, stdout, stderr } = attempt(args, input);
    expect(status, `git ${args.join(" ")}: ${stderr}`).toBe(0);
    return stdout.trim();
  };
  const git = (...args: string[]) => feed(undefined, ...args);
  return {
    folder,
    git,
    feed,
    attempt: (...args: string[]) => attempt(args),
    /** Stores any bytes as an object, however odd. */
    object: (type: string, bytes: string | Uint8Array) =>
      feed(bytes, "hash-object", "-t", type, "-w", "--literally", "--stdin"),
    /** A file that is given as null is deleted. */
    commit(message: string, files: Record<string, string | null> = {}) {
      for (const [path, text] of Object.entries(files)) {
        if (text === null) rmSync(join(folder, path));
        else writeFiles(folder, { [path]: text });
      }
      git("add", "-A");
      git("commit", "-q", "--allow-empty", "-m", message);
      return git("rev-parse", "HEAD");
    },
    refs: () => git("for-each-ref", "refs/heads", "refs/tags"),
  };
}

export type Git = ReturnType<typeof gitAt>;

export function newGit(...flags: string[]) {
  const repository = gitAt(scratch());
  repository.git("init", "-q", "-b", "main", ...flags);
  return repository;
}

export const importIn = (cwd: string, repo: string, ref?: string) =>
  runOperation(gitImport, { repo, ref }, { agent: "owner", cwd });

/** Imports into an empty folder, and gives alice's seat there. */
export async function imported({ folder }: Git, ref?: string) {
  const root = scratch();
  await importIn(root, folder, ref);
  return seatAt(root);
}

/** Exports into a new bare repository. */
export async function exported(seat: Seat, ...flags: string[]) {
  const target = newGit("--bare", ...flags);
  await seat.run("git.export", { repo: target.folder });
  return target;
}

export const intentsOf = async (seat: Seat, target?: string) =>
  (await seat.run("log", { target })).revisions.map(({ intent }) => intent);

export async function expectSound(seat: Seat) {
  expect((await seat.run("fsck")).problems).toEqual([]);
}

export const rate = (name: string, percent: number) =>
  `def ${name}(amount):\n    rounded = round(amount, 2)\n    assert rounded >= 0\n    return rounded * ${percent} / 100\n`;
