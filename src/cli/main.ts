import { resolve } from "node:path";
import { agentName } from "../operations/agent-name.ts";
import { commands } from "./commands/index.ts";
import { buildProgram, type Run, wordsOf } from "./program.ts";
import { allowClosedPipes, printFailure, printOutcome } from "./report.ts";

const args = process.argv.slice(2);
/** Until the arguments are parsed, a guess; it decides how wrong usage is reported. */
let wantsJson = args.includes("--json");

const run: Run = async (spec, { json, C: folder = ".", agent, ...given }) => {
  wantsJson = json === true;
  const invocation = {
    given,
    agent: agentName(agent as string | undefined),
    isNamed: agent !== undefined || Boolean(process.env.COSM_AGENT),
    cwd: resolve(String(folder)),
    json: wantsJson,
  };
  printOutcome(await spec.run(invocation), wantsJson);
};

function fail(cause: unknown): void {
  const named = commands.map(wordsOf).find((words) => words.every((word) => args.includes(word)));
  printFailure(cause, wantsJson, ["cosm", ...(named ?? [])].join(" "));
}

allowClosedPipes();
void buildProgram(args, run)
  .parseAsync(args.length > 0 ? args : ["--help"], { from: "user" })
  .catch(fail);
