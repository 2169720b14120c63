import { onTestFinished, type TestContext, vi } from "vitest";
import { continueRun, type RunEvent, type StartOptions, startRun } from "../agent/index.ts";
import { type Step, startModelServer } from "./model-server.ts";
import { requireProgram } from "./programs.ts";
import { repository, type Seat, scratch } from "./repository.ts";
import { BROKEN_SUM, DONE, TASK } from "./scripted-models.ts";

/** The gate starts one process where npm and a test runner would start three. */
export const QUICK_SUM = {
  ...BROKEN_SUM,
  "package.json": '{ "type": "module" }\n',
  "cosm-gates.toml": '[[gate]]\nname = "test"\nrun = ["node", "sum.test.js"]\n',
};

/** alice's project, and a model that takes these steps and then says that it is done. */
export async function withModel(context: TestContext, steps: Step[], project?: Seat) {
  requireProgram(context, "bwrap", "sandbox-exec");
  const model = await startModelServer(steps, DONE);
  const env = { ...model.env, XDG_STATE_HOME: scratch() };
  for (const [name, value] of Object.entries(env)) vi.stubEnv(name, value);
  onTestFinished(async () => {
    vi.unstubAllEnvs();
    await model.close();
  });
  const alice = project ?? (await repository(QUICK_SUM));
  const events: RunEvent[] = [];
  const options = { cwd: alice.root, agent: "alice", onEvent: (event: RunEvent) => void events.push(event) };
  return {
    alice,
    model,
    env,
    events,
    options,
    start: (more: Partial<StartOptions> = {}) => startRun({ ...options, task: TASK, ...more }),
    resume: (more: Partial<Parameters<typeof continueRun>[0]> = {}) => continueRun({ ...options, ...more }),
    /** What the model was last told, in each request after the first. */
    heard: () => model.requests.slice(1).map(({ last }) => last),
  };
}
