import { isRegular } from "../../model/files.ts";
import type { Universe } from "../../universe/universe.ts";
import { readDiskFile } from "../disk.ts";
import { diskPath } from "../disk-names.ts";
import type { Ledger } from "../ledger.ts";

/** A universe that fetches only the contents which this workspace does not have on disk. */
export function readingNearby(universe: Universe, ledger: Ledger): Universe {
  const paths = new Map(
    ledger.all().flatMap(({ path, disk }) => (isRegular(disk) ? [[disk.hash, path] as const] : [])),
  );
  const onDisk = (hash: string): Uint8Array | undefined => {
    const path = paths.get(hash);
    const found =
      path === undefined || ledger.isLeftOut(path)
        ? undefined
        : readDiskFile(diskPath(ledger.location.root, path), Number.POSITIVE_INFINITY);
    return found?.entry.hash === hash ? found.bytes : undefined;
  };
  return {
    ...universe,
    readContents: async ({ hashes }) => {
      const near = hashes.map(onDisk);
      const fetched = await universe.readContents({ hashes: hashes.filter((_, at) => !near[at]) });
      return near.flatMap((bytes) => bytes ?? fetched.shift() ?? []);
    },
  };
}
