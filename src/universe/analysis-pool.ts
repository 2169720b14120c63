import { createRequire } from "node:module";
import { availableParallelism } from "node:os";
import { pathToFileURL } from "node:url";
import type { Tinypool } from "tinypool";
import { chunksOf } from "../model/collections.ts";
import type { FactSource } from "../model/index-tables.ts";
import { useOptimiser } from "../model/optimiser.ts";
import analyseContent, { type AnalysedContent, type FileToAnalyse } from "./analysis-worker.ts";
import { resolveInBatches, resolveShares, type Take } from "./resolve-in-threads.ts";

/** Below this, starting threads and loading a grammar in each costs more than it saves. */
const WORTH_THREADS_BYTES = 500_000;
const WORTH_OPTIMISING_BYTES = 150_000;
/** Each thread that resolves keeps its own copy of the declarations, so more would cost memory and save little. */
const MOST_RESOLVING_THREADS = 2;
const WORTH_RESOLVING_THREADS_FILES = 200;
/** Past this the one thread that writes cannot keep up, and each thread costs memory. */
const MOST_THREADS = 8;

let pool: Promise<Tinypool> | undefined;
let users = 0;
let idle: NodeJS.Timeout | undefined;

async function startPool(threads: number): Promise<Tinypool> {
  useOptimiser();
  const { Tinypool } = await import("tinypool");

  return new Tinypool({
    filename: pathToFileURL(createRequire(import.meta.url).resolve("#dist/analysis-worker.js")).href,
    minThreads: threads,
    maxThreads: threads,
    // Threads go on while the main one is inside a long SQLite call and hands out nothing.
    concurrentTasksPerWorker: 64,
    resourceLimits: { stackSizeMb: 8 },
  });
}

/** Ends the threads, unless they are at work. */
export async function stopAnalysisThreads(): Promise<void> {
  if (users > 0) return;
  clearTimeout(idle);
  const stopping = pool;
  pool = undefined;
  await (await stopping)?.destroy();
}

/** Analyses files, on every core when there is enough to share. */
export async function analyseAll(files: readonly FileToAnalyse[]): Promise<(AnalysedContent | undefined)[]> {
  const size = files.reduce((total, { bytes }) => total + bytes.length, 0);
  if (size > WORTH_OPTIMISING_BYTES) useOptimiser();
  if (!pool && (files.length < 4 || size < WORTH_THREADS_BYTES)) {
    const results: (AnalysedContent | undefined)[] = [];
    for (const file of files) results.push(await analyseContent(file));
    return results;
  }
  users++;
  clearTimeout(idle);
  try {
    pool ??= startPool(Math.min(availableParallelism(), MOST_THREADS));
    const threads = await pool;
    return await Promise.all(files.map(({ path, bytes, outlineOnly }) => threads.run({ path, bytes, outlineOnly })));
  } finally {
    users--;
    idle = setTimeout(stopAnalysisThreads, 2000).unref();
  }
}

/** Resolves every file of `source`, in threads of its own when there is enough to share. */
export async function resolveAll(source: FactSource, take: Take): Promise<void> {
  const paths = (await source.paths()).toSorted();
  if (paths.length < WORTH_RESOLVING_THREADS_FILES) return resolveInBatches(source, paths, take);
  // The parsers' memory never shrinks, so their threads end first.
  await stopAnalysisThreads();
  // One core is left for the thread that writes, and for V8's own.
  const count = Math.max(1, Math.min(availableParallelism() - 1, MOST_RESOLVING_THREADS));
  const threads = await startPool(count);
  try {
    // Files that are near each other use the same declarations.
    const shares = [...chunksOf(paths, Math.ceil(paths.length / count))];
    await resolveShares(source, shares, take, (share) =>
      threads.run(share, { name: "resolveShare", transferList: [share.port] }),
    );
  } finally {
    await threads.destroy();
  }
}
