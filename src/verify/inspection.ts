// What is known of a standpoint's files before any gate runs: which gates are in force, and what is flagged.
import { remember } from "../model/collections.ts";
import type { GateFlag, GateResult } from "../model/gates.ts";
import { brief, someOf } from "../model/text.ts";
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
  /** What is wrong with the config file. */
  problem?: string;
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
  hasGates: boolean;
  /** Some gate would say something of all the code that it changes. */
  isCovered: boolean;
  /** Why it cannot be verified, whatever the gates would say. */
  obstacle?: string;
  flags: GateFlag[];
  /** The revision that changed the trunk's gates, if no person has approved what they now are. */
  unreviewed?: string;
}

async function definitionsOf(tree: FileTree): Promise<Definitions> {
  const { gates, definitions, problem } = await describeGates({ candidate: tree, trunk: tree });
  return { gates: gates.map(({ name, command, folder }) => ({ name, command, folder })), definitions, problem };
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
  const first = await filesOfRevision(universe, origin);
  const since = await describeGates({ candidate: files, trunk: first });
  const changes = since.flags.filter(({ code }) => code === "gates_changed");
  const path = changes.find((change) => files.files.some((file) => file.path === change.path))?.path;
  if (changes.length === 0) return undefined;
  const [last] = await universe.log({ agent, at: { revision: trunk.revision }, target: path, limit: 1 });
  const who = last && path ? `; ${last.agent_id} last changed ${path}, in ${brief(last.revision)}` : "";
  const flags = changes.map((change) => ({
    ...change,
    message: `No person has approved a change to the trunk's gates. ${change.message}${change.path === path ? who : ""}`,
  }));
  return { revision: last?.revision ?? trunk.revision, flags };
}

/** With no gates, a change to prose passes. It must not make verified the code that was recorded before it. */
async function lackOfGates(candidate: FileTree, origin: FileTree): Promise<string | undefined> {
  const { uncovered } = await describeGates({ candidate, trunk: origin });
  return uncovered.length > 0 ? `The project has no gates, so none covers ${someOf(uncovered)}` : undefined;
}

export async function inspect(universe: Universe, query: Query): Promise<Inspection> {
  const { files: unrecorded = [] } = query.at ?? {};
  const hashesOnly = unrecorded.map(({ bytes: _bytes, ...file }) => file);
  const basis = await universe.verificationBasis({ ...query, at: { ...query.at, files: hashesOnly } });
  const listed = new Map<string, Promise<FileTree>>();
  const filesOf = (revision: string): Promise<FileTree> =>
    remember(listed, revision, () => filesOfRevision(universe, revision));
  const [trunk, base] = [await filesOf(basis.trunk.revision), await filesOf(basis.base)];
  const candidate = await withUnrecorded(await filesOf(basis.revision), unrecorded);

  const ofTrunk = await definitionsOf(trunk);
  const own = basis.tree === basis.trunk.tree ? ofTrunk : await definitionsOf(candidate);
  const isChanged = own.definitions !== ofTrunk.definitions;
  // An approval is of one step, so gates that were once approved cannot come back in place of stricter ones.
  const approval = basis.approvals.find(
    ({ definitions, replaces }) => isChanged && definitions === own.definitions && replaces === ofTrunk.definitions,
  );
  const unapproved = isChanged && !approval;
  const { definitions, gates } = approval ? own : ofTrunk;
  // Against the trunk's head, a branch that is behind would seem to have removed every test that has landed since.
  const sinceBase = { candidate, trunk: base, approvedDefinitions: [definitions] };
  const change = await describeGates(sinceBase);
  const isBehind = unapproved && change.proposed_definitions === undefined;
  const unreviewed = await unreviewedChange(universe, query, basis, { files: trunk, ...ofTrunk });
  const noGates =
    gates.length === 0 && !unapproved ? await lackOfGates(candidate, await filesOf(basis.origin)) : undefined;
  return {
    // A name such as `main` may have moved since.
    query: { ...query, at: { ...query.at, revision: basis.revision } },
    basis,
    request: change.definitions === definitions ? sinceBase : { ...sinceBase, trunk },
    ofTrunk,
    own,
    approval,
    unapproved,
    definitions,
    hasGates: gates.length > 0,
    isCovered: change.uncovered.length === 0,
    obstacle: isBehind ? "The trunk's gates have changed since, and these files lack that. Run cosm sync" : noGates,
    flags: [...change.flags.filter(({ code }) => isChanged || code !== "gates_changed"), ...(unreviewed?.flags ?? [])],
    unreviewed: unreviewed?.revision,
  };
}
