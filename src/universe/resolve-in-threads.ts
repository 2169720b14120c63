// A full index is resolved in other threads, so that the main one is free to write what they find.
import type { MessagePort } from "node:worker_threads";
import type { FactSource, Facts, FileResolution } from "../model/index-tables.ts";

/** What a resolving thread asks of the main one. They are answered in order. */
type Request = { part: keyof Facts; paths: readonly string[] } | { resolutions: FileResolution[] };

export interface Share {
  port: MessagePort;
  allPaths: readonly string[];
  paths: readonly string[];
}

export type Take = (resolutions: FileResolution[]) => Promise<void>;

const EDGES_PER_BATCH = 2000;

/** Resolves `paths` in this thread, and hands the results over in batches. */
export async function resolveInBatches(source: FactSource, paths: readonly string[], take: Take): Promise<void> {
  const { resolveFiles } = await import("../graph/resolve/index.ts");
  let batch: FileResolution[] = [];
  let edges = 0;
  for await (const resolution of resolveFiles(source, paths)) {
    batch.push(resolution);
    edges += resolution.edges.length;
    if (edges < EDGES_PER_BATCH) continue;
    await take(batch);
    [batch, edges] = [[], 0];
  }
  await take(batch);
}

/** The other thread's end. */
export async function resolveShare({ port, allPaths, paths }: Share): Promise<void> {
  const waiting: ((answer: never) => void)[] = [];
  port.on("message", (answer) => waiting.shift()?.(answer as never));
  const ask = <Answer>(request: Request): Promise<Answer> =>
    new Promise((resolve) => {
      waiting.push(resolve);
      port.postMessage(request);
    });
  const source: FactSource = {
    paths: async () => allPaths,
    declarations: (wanted) => ask({ part: "declarations", paths: wanted }),
    references: (wanted) => ask({ part: "references", paths: wanted }),
    filesWithKeys: async () => new Map(),
  };
  // One batch is written while the next is resolved, and no more than one waits.
  let written: Promise<void> = Promise.resolve();
  await resolveInBatches(source, paths, async (resolutions) => {
    await written;
    written = ask({ resolutions });
  });
  await written;
  port.close();
}

/** The main thread's end: `start` gives each share to a thread. Requests are served one at a time, in order. */
export async function resolveShares(
  source: FactSource,
  shares: readonly (readonly string[])[],
  take: Take,
  start: (share: Share) => Promise<void>,
): Promise<void> {
  const allPaths = await source.paths();
  const ports: MessagePort[] = [];
  let serving = Promise.resolve();
  const serve = (paths: readonly string[]): Promise<void> =>
    new Promise((resolve, reject) => {
      const { port1, port2 } = new (process.getBuiltinModule("node:worker_threads").MessageChannel)();
      ports.push(port1);
      port1.on("message", (request: Request) => {
        serving = serving.then(async () => {
          port1.postMessage(
            await ("part" in request ? source[request.part](request.paths) : take(request.resolutions)),
          );
        });
        serving.catch(reject);
      });
      start({ port: port2, allPaths, paths }).then(resolve, reject);
    });
  try {
    await Promise.all(shares.map(serve));
  } finally {
    for (const port of ports) port.close();
    // Nothing may touch the transaction once its owner has been told how this ended.
    await serving.catch(() => {});
  }
}
