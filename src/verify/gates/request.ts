import type { GateResult } from "../../model/gates.ts";
import type { FileTree } from "../file-tree.ts";

export interface GateRequest {
  candidate: FileTree;
  /** Gates are defined by this tree, and tests are compared with its own. */
  trunk: FileTree;
  /** Hashes of definitions that a person has approved. The candidate's own are used if they are among these. */
  approvedDefinitions?: readonly string[];
  /** A workspace whose installed dependencies, such as node_modules, are lent to the sandbox. */
  dependenciesFrom?: string;
  /** The commands of the tests in the blast radius, each as words. They run first, and a failure there ends the run. */
  firstTests?: readonly string[][];
  signal?: AbortSignal;
  onGate?(gate: Pick<GateResult, "name" | "command">, result?: GateResult): void;
}
