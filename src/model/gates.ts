// What running a project's gates gives. Fields may be added; none may change or go.
import * as z from "zod";

export const gateResultSchema = z.object({
  name: z.string(),
  command: z.string().describe("As a shell would be given it"),
  folder: z.string().describe("Where it ran, from the root"),
  passed: z.boolean(),
  outcome: z.enum(["passed", "failed", "timed_out", "unavailable", "skipped"]),
  seconds: z.number(),
  output: z.string().describe("The end of what it printed, unless it passed"),
});
export type GateResult = z.infer<typeof gateResultSchema>;

export const isFailure = ({ outcome }: GateResult): boolean => outcome === "failed" || outcome === "timed_out";

export const gateFlagSchema = z.object({
  code: z.enum(["gates_changed", "tests_changed", "tests_removed"]),
  path: z.string(),
  message: z.string(),
});
export type GateFlag = z.infer<typeof gateFlagSchema>;

export const gateRunSchema = z.object({
  state: z.enum(["verified", "unverified"]),
  reason: z.string().optional().describe("Why it is unverified"),
  gates: z.array(gateResultSchema),
  flags: z.array(gateFlagSchema),
  definitions: z.string().describe("A hash of the gate definitions that were run"),
  proposed_definitions: z.string().optional().describe("That of the tree's own, where they differ from the trunk's"),
  sandbox: z.string(),
});
export type GateRun = z.infer<typeof gateRunSchema>;

export const hasFailedGate = ({ gates = [] }: Partial<GateRun>): boolean => gates.some(isFailure);

/** What would run on a candidate. */
export interface GateDescription extends Pick<GateRun, "flags" | "definitions" | "proposed_definitions"> {
  gates: Pick<GateResult, "name" | "command" | "folder">[];
  /** Whether the candidate's definitions differ from the trunk's, and are not among those approved. */
  needs_approval: boolean;
  /** Changed code that no gate would say anything about. */
  uncovered: string[];
  /** What is wrong with the config file. */
  problem?: string;
}
