// From a proposed tree to a step: check it, merge it with the head, and check what the merge did.
import { indexedSymbols } from "../../graph/view.ts";
import { addressOf, type Place } from "../../model/code.ts";
import { CosmError } from "../../model/errors.ts";
import { sameEntry } from "../../model/files.ts";
import type { CodeSymbol, Warning } from "../../model/shapes.ts";
import { shellWord } from "../../model/text.ts";
import { revisionsSince } from "../../store/ancestry.ts";
import type { StoredRevision } from "../../store/revisions.ts";
import { compare, type Difference } from "../difference.ts";
import type { RecordedRename } from "../history/changes.ts";
import type { Target } from "../identity.ts";
import { Code, type Position } from "../position.ts";
import { findRevision, headOf } from "../refs.ts";
import type { FileMove, WriteRequest } from "../requests.ts";
import type { Sighting } from "../sightings.ts";
import { brokenUseWarnings, checkFiles, leftBehindWarnings } from "./checks.ts";
import { claimsOf, sightingsAfter } from "./claims.ts";
import type { Contracts } from "./combine.ts";
import { addFileMoves, emptyStep, recordingStep, type Step } from "./step.ts";

export interface Proposal {
  /** What it is based on; by default the position's recorded files. */
  base?: { code: Code; revision: StoredRevision };
  tree: string;
  /** For when the request gives none. */
  intent?: string;
  /** The workspace's files afterwards, where they are to differ from `tree`. */
  disk?: string;
  renames?: RecordedRename[];
  /** Symbols that it replaces, and which the head must therefore still have as the base does. */
  replaces?: Target[];
  /** The symbols to describe in the receipt. */
  results?: Place[];
  sightings?: Sighting[];
  /** The text is already on disk, put there by an editor. */
  isByHand?: boolean;
  /** All of its text has been recorded before. */
  isOld?: boolean;
  /** It has been checked to leave every use meaning what it did. */
  keepsUses?: boolean;
  undoes?: string[];
  warnings?: Warning[];
  unsettled?: Contracts;
}

export function staleError(
  place: Place,
  details: { based_on: string; current?: string },
  since: string,
  first = "",
): CosmError {
  const address = addressOf(place);
  const hint = `${first}Read it again, then redo the edit on that text: cosm show ${shellWord(address)}`;
  return new CosmError("stale", `Symbol ${place.name} has changed ${since}`, hint, { address, ...details });
}

export async function proposalStep(position: Position, request: WriteRequest, proposal: Proposal): Promise<Step> {
  const { snapshot, branch } = position;
  const { code: base, revision } = proposal.base ?? { code: position.recorded, revision: position.revision };
  const { renames = [], isByHand = false } = proposal;
  const intent = request.intent ?? proposal.intent;
  if (intent === undefined) throw new CosmError("usage", "A change needs an intent", 'Say what it is for: -m "…"');

  const own = await compare(base, proposal.tree, { renames });
  if (!proposal.isOld) await checkFiles(snapshot, own.files, request.options ?? {});
  const head = await headOf(snapshot.db, branch);
  const current = Code.of(snapshot, head);
  const difference =
    head.tree === base.tree && head.identities === base.identities.tree
      ? own
      : await compare(
          current,
          await mergeWithHead(position, request, { ...proposal, intent, base: { code: base, revision } }, head),
          { renames },
        );

  const refactored = renames.some((rename) => rename.refactored);
  const step =
    difference.files.length === 0
      ? emptyStep(branch, head, intent)
      : await recordingStep(snapshot, request, {
          branch,
          parents: [head],
          difference,
          intent,
          refactored,
          undoes: proposal.undoes,
        });
  step.claims = [...(proposal.replaces ?? []), ...(await claimsOf(difference))];
  step.unsettled = proposal.unsettled;
  step.leasesWarn = isByHand && branch !== snapshot.trunk;
  step.sightings = [...(await sightingsAfter(own, isByHand)), ...(proposal.sightings ?? [])];
  const warnings = [
    ...(proposal.warnings ?? []),
    ...(proposal.keepsUses ? [] : await brokenUseWarnings(difference)),
    ...(await leftBehindWarnings(own, proposal.disk)),
  ];
  step.receipt.warnings = [...new Map(warnings.map((warning) => [warning.message, warning])).values()];
  step.receipt.symbols = await describeResults(difference, proposal.results ?? []);
  return addFileMoves(snapshot, step, await fileMoves(position, proposal));
}

async function mergeWithHead(
  { snapshot, branch }: Position,
  request: WriteRequest,
  proposal: Proposal & Required<Pick<Proposal, "base" | "intent">>,
  head: StoredRevision,
): Promise<string> {
  const { code: base, revision } = proposal.base;
  for (const target of proposal.replaces ?? []) {
    const [was, is] = [await base.at(target), await Code.of(snapshot, head).at(target)];
    if (was?.symbol.version === is?.symbol.version) continue;
    throw staleError(
      target,
      { based_on: was?.symbol.version ?? "", current: is?.symbol.version },
      `on ${branch}, and this file has not caught up`,
      "If the file is held back, run cosm sync. ",
    );
  }
  const { combineOrRefuse } = await import("./combine.ts");
  const author = { agent: request.agent, intent: proposal.intent };
  // A file that was held back is based on something older than the workspace's revision.
  const isHeldBack = base.tree !== revision.tree && request.at?.since !== undefined;
  const since = isHeldBack ? await findRevision(snapshot.db, request.at?.since ?? "", branch) : revision;
  const sides = {
    base: base.tree,
    ours: { tree: head.tree, label: branch, revisions: await revisionsSince(snapshot.db, since, head) },
    theirs: { tree: proposal.tree, label: request.agent, revisions: [], author, renames: proposal.renames ?? [] },
  };
  const hint = "Nothing was recorded. Run cosm sync to bring the other change in, settle what it marks, and try again.";
  return combineOrRefuse(snapshot, sides, hint, request.options?.force);
}

async function describeResults({ after }: Difference, places: readonly Place[]): Promise<CodeSymbol[]> {
  const symbols: CodeSymbol[] = [];
  for (const { path, name } of places) {
    const document = await after.document(path);
    const symbol = document && indexedSymbols(path, document.outline).find((one) => one.name === name);
    if (symbol) symbols.push(await after.describe(symbol));
  }
  return symbols;
}

/** Only files with unrecorded work need a move. The workspace brings the rest up to date as it does for any write. */
async function fileMoves(
  { snapshot: { trees }, files, recorded }: Position,
  { tree, disk }: Proposal,
): Promise<FileMove[]> {
  if (disk === undefined) return [];
  const moves: FileMove[] = [];
  for (const { path, entry: before } of files) {
    const [after, base, oldBase] = [
      await trees.entry(disk, path),
      await trees.entry(tree, path),
      await trees.entry(recorded.tree, path),
    ];
    if (!sameEntry(before, after) || !sameEntry(base, oldBase)) moves.push({ path, before, after, base });
  }
  return moves;
}
