import { mergeFile } from "../../merge/merge-file.ts";
import { pickChanges } from "../../merge/pick.ts";
import type { Place } from "../../model/code.ts";
import { CosmError } from "../../model/errors.ts";
import type { Entry } from "../../model/files.ts";
import { shellWord } from "../../model/text.ts";
import type { FileMove } from "../requests.ts";
import type { Snapshot } from "../snapshot.ts";
import { isAtOrIn } from "./selection.ts";

/** Makes in `base` the change from `before` to `after`, where `before` is `base` with unrecorded work. */
export async function separate(
  snapshot: Snapshot,
  { path, base, before, after }: FileMove,
  replaced: readonly Place[],
): Promise<Entry> {
  const { contents } = snapshot;
  const [recorded, onDisk] = [
    await snapshot.document({ path, entry: base }),
    await snapshot.document({ path, entry: before }),
  ];
  const ours =
    recorded && onDisk && (await pickChanges(recorded, onDisk, (change) => isAtOrIn(change, replaced), false));
  const merged =
    ours !== undefined &&
    (await mergeFile({
      path,
      base: await contents.read(before),
      ours: Buffer.from(ours),
      theirs: await contents.read(after),
    }));
  if (merged && merged.conflicts.length === 0) return contents.draft(merged.bytes, base?.kind);
  const hint = `Record that first, then try again: cosm commit ${shellWord(path)} -m INTENT`;
  throw new CosmError("unrecorded", `This edit builds on unrecorded work in ${path}`, hint, { path });
}
