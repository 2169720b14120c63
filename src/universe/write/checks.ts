// What a proposal must not add, judged against what was there before.
import { hasConflictMarkers } from "../../merge/markers.ts";
import { addressOf, type Place } from "../../model/code.ts";
import { unique } from "../../model/collections.ts";
import { CosmError, tooLargeError } from "../../model/errors.ts";
import { isRegular } from "../../model/files.ts";
import { assertSafePath } from "../../model/safe-path.ts";
import type { Warning } from "../../model/shapes.ts";
import { shellWord } from "../../model/text.ts";
import { newSyntaxErrors } from "../../syntax/new-errors.ts";
import type { Difference, FileDifference } from "../difference.ts";
import type { Code } from "../position.ts";
import type { WriteOptions, WriteRequest } from "../requests.ts";
import type { Snapshot } from "../snapshot.ts";

/** A workspace leaves out the bytes of a file that is over the limit. */
export async function assertAtHand(
  { contents, settings }: Snapshot,
  files: readonly { path: string; hash: string }[],
): Promise<void> {
  const sizes = await contents.sizes(files.map(({ hash }) => hash));
  const missing = files.find(({ hash }) => !sizes.has(hash));
  if (missing) throw tooLargeError(missing.path, settings["limits.file_bytes"], "cosm config limits.file_bytes N");
}

export async function checkFiles(
  snapshot: Snapshot,
  files: readonly FileDifference[],
  options: WriteOptions,
): Promise<void> {
  const written = files.filter(({ before, after }) => after && after.hash !== before?.hash);
  await assertAtHand(
    snapshot,
    written.map(({ path, after }) => ({ path, hash: after?.hash ?? "" })),
  );
  for (const file of written) {
    assertSafePath(file.path);
    if (!isRegular(file.after)) continue;
    const [before, after] = [await snapshot.contents.read(file.before), await snapshot.contents.read(file.after)];
    if (!options.allowMarkers) assertNoMarkers(file, before, after);
    if (!options.allowSyntaxErrors) assertParses(file);
    if (!options.allowSecrets && !after.includes(0)) await assertNoSecret(file.path, latin1(before), latin1(after));
  }
}

/** Secrets are ASCII, which this reads right in any encoding that extends it. */
const latin1 = (bytes: Uint8Array): string =>
  Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length).toString("latin1");

function assertNoMarkers({ path, documents }: FileDifference, before: Uint8Array, after: Uint8Array): void {
  const isInString = documents.after?.outline.errors.length === 0 && !documents.after.reader.language.isData;
  if (isInString || !hasConflictMarkers(after) || hasConflictMarkers(before)) return;
  const hint = `Edit them away, or run: cosm resolve ${shellWord(path)} --ours (or --theirs). If they are meant, add --allow-markers.`;
  throw new CosmError("conflict", `${path} has conflict markers`, hint, { path });
}

function assertParses({ path, documents: { before, after } }: FileDifference): void {
  const [problem] = after ? newSyntaxErrors(before, after) : [];
  if (!problem) return;
  const hint = "Nothing was changed. Fix it or, if the code is valid and the grammar lags, add --allow-syntax-errors.";
  throw new CosmError("syntax", `Syntax error in ${path} at line ${problem.line}: ${problem.message}`, hint, {
    path,
    line: problem.line,
  });
}

export async function assertNoSecret(where: string, before: string, after: string): Promise<void> {
  const [secret] = await (await import("./secrets.ts")).newSecrets(where, before, after);
  if (!secret) return;
  const hint =
    "Nothing was recorded. Keep it in an ignored file or the environment or, if it is no secret, add --allow-secrets.";
  throw new CosmError("secret", `Line ${secret.line} of ${where} looks like a secret (${secret.rule})`, hint, {
    where,
    rule: secret.rule,
    line: secret.line,
  });
}

export async function checkWords({ intent, lineage, options }: WriteRequest): Promise<void> {
  if (options?.allowSecrets) return;
  if (intent) await assertNoSecret("the intent", "", intent);
  if (lineage?.prompt) await assertNoSecret("the prompt", "", lineage.prompt);
}

/** The uses that a change leaves broken. They are reported, not refused: the next change may be about to mend them. */
export async function brokenUseWarnings({ before, after, files, symbols }: Difference): Promise<Warning[]> {
  const changesSignature = symbols.some(
    (one) =>
      one.before && (one.op !== "modified" || one.before.symbol.signatureHash !== one.after?.symbol.signatureHash),
  );
  const dropsImport = files.some(({ documents: { before: old, after: fresh } }) =>
    old?.outline.imports.some(({ start, end }) => !fresh?.text.includes(old.text.slice(start, end))),
  );
  if (!changesSignature && !dropsImport) return [];
  const { brokenUses } = await import("../../merge/contracts.ts");
  const broken = await brokenUses(
    await before.view(),
    await after.view(),
    files.map(({ path }) => path),
  );
  return broken.map(brokenUseWarning);
}

export function brokenUseWarning({ user, line, reason }: { user: Place; line: number; reason: string }): Warning {
  return { code: "broken_use", address: addressOf(user), message: `${user.path}:${line}: ${reason}` };
}

/** The names that a change uses and that only unrecorded work declares: it builds on disk, and nowhere else. */
export async function leftBehindWarnings({ after, symbols }: Difference, disk: string | undefined): Promise<Warning[]> {
  if (disk === undefined || disk === after.tree) return [];
  const { sitesIn } = await import("../../graph/resolve/sites.ts");
  const written = new Set(symbols.filter((change) => change.after).map(({ place }) => addressOf(place)));
  const warnings = new Map<string, Warning>();
  for (const path of unique(symbols.map(({ place }) => place.path))) {
    const missingIn = async (code: Code): Promise<string[]> =>
      (await sitesIn(await code.view(), path))
        .filter(({ status, from }) => status === "missing" && written.has(addressOf(from)))
        .map(({ from, text }) => `${addressOf(from)} uses ${text}`);
    const recorded = await missingIn(after);
    const onDisk = recorded.length > 0 ? await missingIn(after.withTree(disk)) : [];
    for (const use of recorded.filter((one) => !onDisk.includes(one))) {
      warnings.set(use, {
        code: "needs_unrecorded",
        address: path,
        message: `${use}, which is not recorded yet. See cosm status`,
      });
    }
  }
  return [...warnings.values()];
}
