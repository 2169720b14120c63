import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { COSM, cosm } from "../../testing/cli.ts";
import { newFleet, pause, scriptedAgent, shell } from "../../testing/fleet.ts";
import { requireProgram } from "../../testing/programs.ts";
import { scratch } from "../../testing/repository.ts";
import { PATIENT } from "../../testing/server.ts";

const spending = (usage: object) => scriptedAgent("think", `echo '${JSON.stringify(usage)}' > "$COSM_USAGE_FILE"`);

test("ensemble shows what each has spent, unknown as unknown, a dead worker, and the counts", async () => {
  const { seat, make, completed, reached, pathOf } = await newFleet();
  const fleet = (...words: string[]) => cosm(seat.root, ["fleet", ...words], { env: { COSM_FLEET_TMUX: "0" } });
  expect(fleet("ensemble").stdout).toContain("There are no molecules");
  const priced = await completed([spending({ input_tokens: 12_000, output_tokens: 300, cost_usd: 0.25 })], {
    role: "coder",
  });
  const unpriced = await completed([spending({ input_tokens: 5, output_tokens: 1 })]);
  await make([shell("one", "true")], {}, { title: "Later\u001b[2J" });
  const killed = await make([shell("one", pause("one"))]);
  const { pid } = fleet("tackle", killed, "--json").json();
  await reached("one");
  expect(fleet("ensemble", "--json").json().molecules[0]).toMatchObject({ molecule: killed, live: "yes" });
  process.kill(-pid, "SIGKILL");
  writeFileSync(pathOf(priced, "state.json"), '{"molecule": 7');

  const rows = fleet("ensemble")
    .stdout.split("\n")
    .map((line) => line.split(/ {2,}/));
  expect(rows).toEqual([
    ["NAME", "ROLE", "LIVE", "INPUT", "OUTPUT", "COST", "MOLECULE"],
    [`${killed}/1`, expect.any(String), "dead", "0", "0", "$0.00", `${killed} (running 0/1 one) task`],
    [`${priced}/1`, "coder", "no", "12,000", "300", "$0.2500", `${priced} (completed 1/1) task`],
    [`${unpriced}/1`, expect.any(String), "no", "5", "1", "unknown", `${unpriced} (completed 1/1) task`],
    ["-", expect.any(String), "no", "0", "0", "$0.00", expect.stringMatching(/\(pending 0\/1\) Later\\x1b\[2J$/)],
    ["fleet", "0", "12,005", "301", "$0.2500+"],
    [""],
    ["Molecules: 1 pending, 0 queued, 1 running, 0 frozen, 2 completed, 0 collapsed"],
    [`Replace a dead worker: cosm fleet tackle ${killed}`],
    [""],
  ]);
  expect(JSON.parse(readFileSync(pathOf(priced, "state.json"), "utf8")).molecule).toBe(priced);
  expect(fleet("peek")).toMatchObject({ status: 2, stderr: expect.stringContaining("needs a terminal") });
});

test("peek, in tmux: moves, shows the four pages, and enters a worker's terminal without harming it", async (context) => {
  const program = requireProgram(context, "tmux");
  const { seat, make, completed, reached, notes, read } = await newFleet();
  const finished = await completed([scriptedAgent("count", "seq 1 100; echo Counted.")]);
  const running = await make([shell("talk", `printf 'Hello \\033[2Jfrom the step\\n'; ${pause("talk")}`)]);
  cosm(seat.root, ["fleet", "tackle", running]);
  onTestFinished(() => void cosm(seat.root, ["fleet", "collapse", running]));
  await reached("talk");

  const socket = join(scratch(), "tmux");
  const tmux = (...words: string[]) =>
    execFileSync(program, ["-S", socket, "-f", "/dev/null", "-u", ...words], { encoding: "utf8" });
  const script = ['"$@"; echo "peek left with $?"; sleep 60', "sh", process.execPath, COSM, "fleet", "peek"];
  tmux("new-session", "-d", "-x", "130", "-y", "30", "-c", seat.root, "sh", "-c", ...script);
  onTestFinished(() => void tmux("kill-server"));
  const shows = (pattern: string | RegExp) => expect.poll(() => tmux("capture-pane", "-p"), PATIENT).toMatch(pattern);
  const press = (key: string, pattern: string | RegExp) => {
    tmux("send-keys", key);
    return shows(pattern);
  };

  await shows(new RegExp(`> ${running}/1 .* yes .*log of ${running}.*Hello from the step`, "s"));
  await press("j", new RegExp(`> ${finished}/1 .*\\n100\\nCounted\\.`, "s"));
  await press("u", /\n71\n(?!.*Counted)/s);
  await press("b", /briefing of/);
  await press("e", /nucleated .*tackled .*step_recorded .*completed/s);
  await press("s", /result of/);
  await press("p", "It has no live worker. This is its log.");
  await press("k", `> ${running}/1`);
  await press("p", /from the step.*q goes back/s);
  await press("C-c", "j/k move");
  expect((await read(running)).state).toBe("running");
  writeFileSync(join(notes, "go-talk"), "");
  await shows(new RegExp(`> ${running}/1 .*\\(completed 1/1\\)`));
  await press("q", /^peek left with 0\n/);
});
