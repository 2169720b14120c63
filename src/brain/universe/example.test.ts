// examples/reviewer, as its README runs it.
import { cpSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { expect, test } from "vitest";
import { testBroker } from "../../testing/brokers.ts";
import { testBus } from "../../testing/dendrites.ts";
import { filesUnder } from "../../testing/folders.ts";
import { COSM, start } from "../../testing/processes.ts";
import { requireProgram } from "../../testing/programs.ts";
import { scratch } from "../../testing/repository.ts";
import { PATIENT } from "../../testing/server.ts";

const example = (name: string) => fileURLToPath(new URL(`../../../examples/${name}`, import.meta.url));

test("a landed signature change wakes the reviewer, which asks and then has the callers repaired", async (context) => {
  requireProgram(context, "bwrap");
  const root = scratch({ "cosm-gates.toml": '[[gate]]\nname = "test"\nrun = ["python3", "-B", "-m", "unittest"]\n' });
  cpSync(example("camping/pricing"), `${root}/pricing`, { recursive: true });
  const bus = await testBus((await testBroker()).url);
  const env = { COSM_SYNAPSE: bus.url, COSM_NAMESPACE: "test", COSM_AGENT: "alice", COSM_MODEL: "" };
  const cosm = async (...words: string[]) => {
    const { status, stdout, stderr } = await start(root, [process.execPath, COSM, "--json", ...words], env).ended;
    expect(status, stdout + stderr).toBe(0);
    return JSON.parse(stdout);
  };
  await cosm("init");
  start(root, [process.execPath, COSM, "brain", "run", example("reviewer")], env);
  // The publisher starts last, and from then on every event is heard.
  await expect
    .poll(async () => (await cosm("lease", "acquire", "percent_of")) && bus.all("CONTEXT_SYNC").length, PATIENT)
    .toBeGreaterThan(0);

  await cosm(
    "edit",
    "percent_of",
    "--replace",
    "percent: int)",
    "--with",
    "percent: int, half: int)",
    "-m",
    "Let callers round",
  );
  expect((await bus.seen("PERMISSION")).payload.reason).toContain("pricing/quote.py#discount");
  expect(filesUnder(root)["pricing/quote.py"]).toContain("percent_of(cents, LONG_STAY_PERCENT) if");
  await cosm("answer", "--grant");
  await cosm("answer", "--text", "50", "--wait", "60");
  await expect
    .poll(() => [...bus.all("FINAL"), ...bus.all("ERROR")].map(({ type }) => type), PATIENT)
    .toEqual(["FINAL", "FINAL"]);

  expect(filesUnder(root)["pricing/quote.py"]).toContain("percent_of(cents - saved, TAX_PERCENT, 50))");
  const [repair] = bus.all("FINAL");
  const { revisions } = await cosm("why", "pricing/quote.py:44");
  expect(revisions).toMatchObject([{ agent_id: "alice/fixer", trace_id: repair.trace_id, state: "verified" }]);
});
