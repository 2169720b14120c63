// What is known of a standpoint's files before any gate runs: which gates are in force, and what is flagged.
import type { GateFlag, GateResult } from "../model/gates.ts";
import { brief } from "../model/text.ts";
import type { Query } from "../universe/requests.ts";
import type { Universe } from "../universe/universe.ts";
import type { Approval } from "../universe/verification/answers.ts";
import type { Basis } from "../universe/verification/index.ts";
import type { FileTree } from "./file-tree.ts";
import type { GateRequest } from "./gates/request.ts";
import { describeGates } from "./gates/run.ts";
import { filesOfRevision, withUnrecorded } from "./standpoint-files.ts";

interface Definitions {
  gates: Pick<GateResult, "name" | "command" | "folder">[];
  definitions: string;
}

export interface Inspection {
  query: Query;
  basis: Basis;
  request: Pick<GateRequest, "candidate" | "trunk" | "approvedDefinitions">;
  ofTrunk: Definitions;
  own: Definitions;
  /** Of its own definitions, where they differ from the trunk's. */
  approval?: Approval;
  /** Its own differ, and are not approved. */
  unapproved: boolean;
  /** The hash of those that would run. */
  definitions: string;
  flags: GateFlag[];
  /** The revision that changed the trunk's gates, if no person has approved what they now are. */
  unreviewed?: string;
}

async function definitionsOf(tree: FileTree): Promise<Definitions> {
  const { gates, definitions } = await describeGates({ candidate: tree, trunk: tree });
  return { gates: gates.map(({ name, command, folder }) => ({ name, command, folder })), definitions };
}

/**
 * A trunk that asks for no verification lets anyone record other gates, which are then the trunk's. Every run under
 * them says so until a person approves them.
 */
async function unreviewedChange(
  universe: Universe,
  { agent }: Query,
  { origin, approvals, trunk }: Basis,
  { files, definitions }: { files: FileTree; definitions: string },
): Promise<{ revision: string; flags: GateFlag[] } | undefined> {
  if (origin === trunk.revision || approvals.some((one) => one.definitions === definitions)) return undefined;
  const since = await describeGates({ candidate: files, trunk: await filesOfRevision(universe, origin) });
  if (since.definitions === definitions) return undefined;
  const path = since.flags.find(({ code }) => code === "gates_changed")?.path ?? "";
  const at = { revision: trunk.revision };
  const isThere = files.files.some((file) => file.path === path);
  const [last] = await universe.log({ agent, at, target: isThere ? path : undefined, limit: 1 });
  const who = last && isThere ? `; ${last.agent_id} last changed ${path}, in ${brief(last.revision)}` : "";
  const message = `The trunk's gates are not the ones that it began with, and no person has approved them${who}`;
  return { revision: last?.revision ?? trunk.revision, flags: [{ code: "gates_changed", path, message }] };
}

export async function inspect(universe: Universe, query: Query): Promise<Inspection> {
  const { files: unrecorded = [] } = query.at ?? {};
  const hashesOnly = unrecorded.map(({ bytes: _bytes, ...file }) => file);
  const basis = await universe.verificationBasis({ ...query, at: { ...query.at, files: hashesOnly } });
  const trunk = await filesOfRevision(universe, basis.trunk.revision);
  const filesOf = async (revision: string): Promise<FileTree> =>
    revision === basis.trunk.revision ? trunk : filesOfRevision(universe, revision);
  const candidate = await withUnrecorded(await filesOf(basis.revision), unrecorded);

  const [ofTrunk, own] = [await definitionsOf(trunk), await definitionsOf(candidate)];
  const isChanged = own.definitions !== ofTrunk.definitions;
  // An approval is of one step, so gates that were once approved cannot come back in place of stricter ones.
  const approval = basis.approvals.find(
    ({ definitions, replaces }) => isChanged && definitions === own.definitions && replaces === ofTrunk.definitions,
  );
  // Against the trunk's head, a branch that is behind would seem to have removed every test that has landed since.
  const { flags } = await describeGates({ candidate, trunk: await filesOf(basis.base) });
  const unapproved = isChanged && !approval;
  const unreviewed = await unreviewedChange(universe, query, basis, { files: trunk, ...ofTrunk });
  return {
    // A name such as `main` may have moved since.
    query: { ...query, at: { ...query.at, revision: basis.revision } },
    basis,
    request: { candidate, trunk, approvedDefinitions: approval ? [approval.definitions] : [] },
    ofTrunk,
    own,
    approval,
    unapproved,
    definitions: (approval ?? ofTrunk).definitions,
    flags: [...flags.filter(({ code }) => unapproved || code !== "gates_changed"), ...(unreviewed?.flags ?? [])],
    unreviewed: unreviewed?.revision,
  };
}
