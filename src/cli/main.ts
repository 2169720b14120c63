import { resolve } from "node:path";
import { isInHost } from "../hosts/names.ts";
import { agentName } from "../operations/agent-name.ts";
import { commands } from "./commands/index.ts";
import { buildProgram, type Run, wordsOf } from "./program.ts";
import { allowClosedPipes, printFailure, printOutcome } from "./report.ts";

const args = process.argv.slice(2);
/** Until the arguments are parsed, a guess; it decides how wrong usage is reported. */
let wantsJson = args.includes("--json");

const run: Run = async (spec, { json, C: folder = ".", agent, ...given }) => {
  wantsJson = json === true;
  const cwd = resolve(String(folder));
  const name = agentName(agent as string | undefined);
  const isNamed = agent !== undefined || Boolean(process.env.COSM_AGENT);
  // Hooks and servers inherit a host's variables too, but learn who they act for by themselves.
  const caller =
    isInHost() && spec.group !== "Agents and editors"
      ? (await import("../hosts/identity.ts")).shellIdentity(cwd, isNamed ? name : undefined)
      : undefined;
  // In `log`, flags of the same names are filters.
  if (caller?.lineage && spec.flags?.some(({ env }) => env === "COSM_RUN_ID")) {
    given.prompt ??= caller.lineage.prompt;
    given.model ??= caller.lineage.model;
    given.runId ??= caller.lineage.run_id;
  }
  const invocation = { given, agent: caller?.agent ?? name, isNamed, cwd, json: wantsJson };
  printOutcome(await spec.run(invocation), wantsJson);
};

function fail(cause: unknown): void {
  const named = commands.map(wordsOf).find((words) => words.every((word) => args.includes(word)));
  printFailure(cause, wantsJson, ["cosm", ...(named ?? [])].join(" "));
  // A host takes 2 from a hook for a refusal, and would block every edit for one wrong flag.
  if (args[0] === "hook") process.exitCode = 1;
}

allowClosedPipes();
void buildProgram(args, run)
  .parseAsync(args.length > 0 ? args : ["--help"], { from: "user" })
  .catch(fail);
