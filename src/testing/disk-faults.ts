// Stepping in before each call by which a workspace changes its folder or its state.
import fs from "node:fs";
import { syncBuiltinESMExports } from "node:module";
import { WorkspaceState } from "../workspace/state.ts";

const CHANGES = [
  "chmodSync",
  "fsyncSync",
  "linkSync",
  "mkdirSync",
  "renameSync",
  "rmSync",
  "rmdirSync",
  "symlinkSync",
  "unlinkSync",
  "writeFileSync",
];

type Methods = Record<string, (...parameters: unknown[]) => unknown>;

/** Runs `work`, calling `before` ahead of each change with its number, from 1, and its name. Gives the names. */
export async function interceptChanges(before: (count: number, call: string) => void, work: () => Promise<unknown>) {
  const calls: string[] = [];
  const owners = [...CHANGES.map((name) => [fs, name]), [WorkspaceState.prototype, "save"]] as [Methods, string][];
  let isInside = false;
  const restorers = owners.map(([owner, name]) => {
    const real = owner[name];
    owner[name] = function (...parameters) {
      // Node's functions call each other, and so may `before`.
      if (isInside) return real?.apply(this, parameters);
      isInside = true;
      try {
        before(calls.push(name), name);
        return real?.apply(this, parameters);
      } finally {
        isInside = false;
      }
    };
    return () => Object.assign(owner, { [name]: real });
  });
  syncBuiltinESMExports();
  try {
    await work();
  } finally {
    for (const restore of restorers) restore();
    syncBuiltinESMExports();
  }
  return calls;
}

export function diskError(): never {
  throw Object.assign(new Error("EIO: injected fault"), { code: "EIO" });
}

/** Swallows the injected fault, and no other. */
export function ignoreInjected(error: Error) {
  if (!error.message.includes("injected fault")) throw error;
}
