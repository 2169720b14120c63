// Writing a checkout's files as git would check them out, without losing what a conversion hides from cosm.
import { randomBytes } from "node:crypto";
import { mkdirSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { workingForms } from "../../git/checkout/convert.ts";
import { isRegular, sameEntry } from "../../model/files.ts";
import { sha256 } from "../../model/hash.ts";
import { readDiskFile } from "../disk.ts";
import { diskPath } from "../disk-names.ts";
import type { Ledger } from "../ledger.ts";
import type { Replacement } from "../replace-files.ts";
import { CARRIAGE_RETURN, type Forms } from "./forms.ts";

const isSame = (left: Uint8Array, right: Uint8Array): boolean => Buffer.compare(left, right) === 0;

function checkedOut(forms: Forms, files: readonly { path: string; bytes?: Uint8Array }[]): Map<string, Uint8Array> {
  const converted = files.flatMap(({ path, bytes }): [string, Uint8Array][] => {
    const { isRewritten, writesCrlf } = forms.conversionsOf(path);
    return bytes && (isRewritten || writesCrlf) && forms.settings.fingerprint !== "" ? [[path, bytes]] : [];
  });
  return workingForms(forms.checkout, new Map(converted));
}

/** Gives the replacements with `before` and `bytes` as they are, and are to be, on disk. */
export async function inWorkingForm(
  ledger: Ledger,
  forms: Forms,
  writes: readonly Replacement[],
): Promise<Replacement[]> {
  forms.prepare(writes.map(({ path }) => ledger.file(path)));
  const found = new Map(writes.map(({ path }) => [path, ledger.read(path)]));
  const afters = checkedOut(
    forms,
    writes.filter(({ after }) => isRegular(after)),
  );
  const befores = checkedOut(
    forms,
    [...found].flatMap(([path, file]) => (file?.raw ? [{ path, bytes: file.bytes }] : [])),
  );
  const converted: Replacement[] = [];
  for (const write of writes) {
    const { path, after } = write;
    const file = found.get(path);
    // An editor has saved since, which the replacement will notice.
    if (!sameEntry(file?.entry, write.before)) {
      converted.push(write);
      continue;
    }
    const onDisk = readDiskFile(diskPath(ledger.location.root, path), 0, write.before)?.entry;
    const before = onDisk && file ? { kind: onDisk.kind, hash: (file.raw ?? file).entry.hash } : undefined;
    let bytes = afters.get(path) ?? write.bytes;
    const [raw, clean] = [file?.raw?.bytes, file?.bytes];
    const usual = befores.get(path) ?? clean;
    if (raw && clean && usual && !isSame(raw, clean) && !isSame(raw, usual))
      bytes = await keepingHidden(ledger, path, { raw, usual, next: isRegular(after) ? bytes : undefined });
    // Git would give back what it was given, unless that has line ends of its own for it to change.
    else if (afters.has(path) && bytes && write.bytes && !write.bytes.includes(CARRIAGE_RETURN))
      forms.remember(path, { kind: "file", hash: sha256(bytes) }, write.bytes);
    const isPlainFile = after?.kind === "link" && !forms.settings.hasLinks;
    converted.push({ ...write, before, bytes: bytes ?? write.bytes, isPlainFile });
  }
  return converted;
}

/**
 * The file has bytes that git neither stores nor would write again: mixed line ends, or what a filter strips. They are
 * merged into the new text. Unless taking the change back out gives the very same file, a copy of it is kept.
 */
async function keepingHidden(
  ledger: Ledger,
  path: string,
  { raw, usual, next }: { raw: Uint8Array; usual: Uint8Array; next?: Uint8Array },
): Promise<Uint8Array | undefined> {
  const { mergeFile } = await import("../../merge/merge-file.ts");
  const merged = next && (await mergeFile({ path, base: usual, ours: raw, theirs: next }));
  const bytes = merged?.conflicts.length === 0 ? merged.bytes : undefined;
  if (bytes && next && isSame((await mergeFile({ path, base: next, ours: bytes, theirs: usual })).bytes, raw))
    return bytes;
  const folder = join(ledger.location.stateDir, "kept", randomBytes(6).toString("hex"));
  const kept = join(folder, basename(path));
  mkdirSync(folder, { recursive: true });
  writeFileSync(kept, raw, { flush: true });
  const message = `${path} had bytes that git's conversions leave out. The file as it was is in ${kept}`;
  ledger.notices.push({ code: "kept", address: path, message });
  return bytes ?? next;
}
