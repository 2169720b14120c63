// Any program as a step: a plain command, or an agent that is given the briefing.
import { existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { stripVTControlCharacters } from "node:util";
import type { Usage } from "../../model/molecules/shapes.ts";
import { NO_USAGE, UNKNOWN_USAGE } from "../../model/molecules/usage.ts";
import type { StepOutcome, StepRequest } from "./adapter.ts";
import { runConfined } from "./program.ts";
import { usageOf } from "./usage.ts";

function reportedIn(file: string, { onOutput }: StepRequest): Usage {
  try {
    const { input_tokens, output_tokens, cost_usd } = JSON.parse(new TextDecoder().decode(readFileSync(file)));
    return usageOf(input_tokens, output_tokens, cost_usd);
  } catch {
    onOutput("COSM_USAGE_FILE holds no JSON object, so the step's usage is unknown.\n");
    return UNKNOWN_USAGE;
  }
}

export async function runCommand(request: StepRequest): Promise<StepOutcome> {
  const { step, briefing, scratch } = request;
  const isAgent = step.kind === "agent";
  const [briefingFile, usageFile] = [join(scratch, "briefing.md"), join(scratch, "usage.json")];
  writeFileSync(briefingFile, briefing);
  rmSync(usageFile, { force: true });
  const { status, output } = await runConfined({
    ...request,
    words: step.command ?? [],
    env: { ...request.env, COSM_BRIEFING_FILE: briefingFile, COSM_USAGE_FILE: usageFile },
    input: isAgent ? briefing : "",
  });
  const printed = stripVTControlCharacters(output);
  const unreported = isAgent ? UNKNOWN_USAGE : NO_USAGE;
  return {
    isFinished: status === 0,
    answer:
      status === 0 ? printed : `${printed.trimEnd()}\n${step.command?.[0]} exited with status ${status}`.trimStart(),
    usage: existsSync(usageFile) ? reportedIn(usageFile, request) : unreported,
  };
}
