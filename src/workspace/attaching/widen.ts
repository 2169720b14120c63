import { unique } from "../../model/collections.ts";
import { followBranch } from "../follow.ts";
import { foldersIn, isInScope } from "../scope.ts";
import type { Workspace } from "../workspace.ts";

/** Adds folders to a partial clone; with none, all. Gives those that it then has, unless it is whole. */
export function widen(workspace: Workspace, folders: string[]): Promise<{ only?: string[]; files: number }> {
  return workspace.current(async (ledger) => {
    const { facts } = ledger;
    const added = folders.length > 0 ? foldersIn(ledger.all(), folders) : undefined;
    if (!facts.only) return { files: 0 };
    facts.only = added && unique([...facts.only, ...added]);
    const entering = ledger.all().filter(({ path }) => ledger.isLeftOut(path) && isInScope(facts.only, path));
    // With no base they are behind, so that any command would finish writing them.
    for (const { path } of entering) ledger.update(path, { base: undefined, disk: undefined, stamp: undefined });
    ledger.save();
    await followBranch(ledger, workspace.universe);
    return { only: facts.only, files: entering.length };
  });
}
