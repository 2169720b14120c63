import { realpathSync } from "node:fs";
import type { FileTree } from "../file-tree.ts";
import { chooseBackend } from "./backends.ts";
import { DEFAULT_LIMITS, type SandboxResult } from "./job.ts";
import { borrowable } from "./lending.ts";
import { runCommand } from "./run.ts";

export type { SandboxResult };

export interface SandboxRequest {
  tree: FileTree;
  argv: readonly string[];
  /** A workspace whose installed dependencies, such as node_modules, are lent to the sandbox. */
  dependenciesFrom?: string;
  timeoutSeconds?: number;
  /** Ends the command, and rejects with the signal's reason. */
  signal?: AbortSignal;
}

/** Runs a command at the root of a disposable copy of the tree, with no network. Throws if there is no sandbox. */
export async function runInSandbox(request: SandboxRequest): Promise<SandboxResult> {
  const { tree, argv, dependenciesFrom, timeoutSeconds = DEFAULT_LIMITS.timeoutSeconds, signal } = request;
  const backend = await chooseBackend();
  const workspace = dependenciesFrom && realpathSync(dependenciesFrom);
  const lent = borrowable(backend, workspace, tree);
  return runCommand(backend, { tree, argv, workspace, lent, limits: { timeoutSeconds }, signal });
}
