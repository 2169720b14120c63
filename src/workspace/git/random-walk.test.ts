import fc from "fast-check";
import { expect, test } from "vitest";
import { unique } from "../../model/collections.ts";
import { checkout, withPlainGit } from "../../testing/checkout.ts";
import { filesUnder } from "../../testing/folders.ts";

withPlainGit();

const GIT_COMMANDS = [
  "commit -qam Work",
  "commit -qm Part a.py",
  "commit -qm Staged",
  "commit -q --amend -a --no-edit --allow-empty",
  "add b.py",
  "stash -q",
  "stash pop -q",
  "restore a.py",
  "reset -q --hard",
  "reset -q --hard HEAD~1",
  "reset -q --soft HEAD~1",
  "reset -q HEAD~1",
  "switch -q main",
  "switch -q side",
  "switch -q --detach",
  "merge -q --no-edit side",
  "rebase -q --autostash main",
];
const SYMBOLS = ["a0", "a1", "a2", "b0", "b1", "b2"];
const STEPS = 45;
const RUNS = Number(process.env.COSM_WALKS ?? 3);

const sourceOf = (name: string, value: number) => `def ${name}():\n    return ${value}\n`;
const fileOf = (letter: string) => [0, 1, 2].map((at) => sourceOf(letter + at, 0)).join("\n\n");

const step = fc.record({
  action: fc.oneof(
    { weight: 4, arbitrary: fc.constantFrom(...SYMBOLS).map((symbol) => ({ symbol })) },
    { weight: 7, arbitrary: fc.constantFrom(...GIT_COMMANDS).map((command) => ({ command })) },
    { weight: 1, arbitrary: fc.constant({ commits: true }) },
  ),
  // Often several git commands go by before cosm runs.
  looks: fc.constantFrom(true, true, false),
});

test.each(Array.from({ length: RUNS }, (_, at) => at + 1))(
  "after any git commands and edits, status agrees with git and no revision is lost (seed %i)",
  async (seed) => {
    const alice = await checkout({ "a.py": fileOf("a"), "b.py": fileOf("b") });
    alice.git("branch", "side");
    const succeeds = (command: string) => {
      try {
        alice.git(...command.split(" "));
        return true;
      } catch {
        return false;
      }
    };
    const [made, story]: [Map<string, string>, string[]] = [new Map(), []];
    const absorbed = new Set<string>();
    for (const [at, { action, looks }] of fc.sample(step, { seed, numRuns: STEPS }).entries()) {
      story.push(JSON.stringify([action, looks]));
      if ("symbol" in action) {
        const intent = `Edit ${at}`;
        await alice.run("show", { symbol: action.symbol });
        made.set(intent, (await alice.edit(action.symbol, sourceOf(action.symbol, 1000 + at), { intent })).revision);
      } else if ("commits" in action)
        await alice.run("git.commit").catch((error) => expect(error.code).toBe("conflict"));
      else {
        succeeds(action.command);
        if (alice.git("ls-files", "--unmerged") !== "") {
          if (looks) await alice.run("status");
          ["rebase --abort", "merge --abort", "reset -q --hard"].some(succeeds);
        }
      }
      if (!looks) continue;

      const why = story.join("\n");
      const before = [filesUnder(alice.root), alice.git("show-ref", "--head"), alice.git("ls-files", "--stage")];
      const { changes, git } = await alice.run("status");
      expect([filesUnder(alice.root), alice.git("show-ref", "--head"), alice.git("ls-files", "--stage")]).toEqual(
        before,
      );
      expect(git, why).toMatchObject({ commit: alice.git("rev-parse", "HEAD"), incoming: 0 });
      const sinceCommit = await alice.run("diff", { from: `HEAD~${git?.pending}` });
      const differing = alice.git("diff", "--name-only", "HEAD").split("\n").filter(Boolean);
      expect(unique(sinceCommit.changes.map(({ path }) => path)), why).toEqual(differing);
      if (differing.length === 0) expect(changes, why).toEqual([]);

      // Each edit is in the history here, or on the shelf, or in a commit that git still has on record.
      const told = new Set(await alice.intents());
      const shelved = (await alice.universe.shelved()).map(({ intent }) => intent);
      for (const intent of made.keys()) {
        if (told.has(intent) || shelved.includes(intent) || absorbed.has(intent)) continue;
        const commits = unique(alice.git("log", "-g", "--format=%H").split("\n"));
        for (const revision of Object.values(await alice.universe.knownGitObjects({ hashes: commits })))
          for (const one of await alice.universe.log({ agent: "alice", at: { revision } })) absorbed.add(one.intent);
        expect([...absorbed], why).toContain(intent);
      }
    }
    await alice.run("gc", { keepDays: 0 });
    expect((await alice.run("fsck")).problems).toEqual([]);
  },
  120_000,
);
