import { createRequire } from "node:module";
import { availableParallelism } from "node:os";
import { pathToFileURL } from "node:url";
import type { Tinypool } from "tinypool";
import { useOptimiser } from "../model/optimiser.ts";
import analyseContent, { type AnalysedContent } from "./analysis-worker.ts";

/** Below this, starting threads and loading a grammar in each costs more than it saves. */
const WORTH_THREADS_BYTES = 500_000;
/** Past this the one thread that writes cannot keep up, and each thread costs memory. */
const MOST_THREADS = 8;

let pool: Promise<Tinypool> | undefined;
let users = 0;
let idle: NodeJS.Timeout | undefined;

async function startPool(): Promise<Tinypool> {
  useOptimiser();
  const { Tinypool } = await import("tinypool");
  const threads = Math.min(availableParallelism(), MOST_THREADS);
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
export async function analyseAll(
  files: readonly { path: string; bytes: Uint8Array }[],
): Promise<(AnalysedContent | undefined)[]> {
  const size = files.reduce((total, { bytes }) => total + bytes.length, 0);
  if (!pool && (files.length < 4 || size < WORTH_THREADS_BYTES)) {
    const results: (AnalysedContent | undefined)[] = [];
    for (const file of files) results.push(await analyseContent(file));
    return results;
  }
  users++;
  clearTimeout(idle);
  try {
    pool ??= startPool();
    const threads = await pool;
    return await Promise.all(files.map(({ path, bytes }) => threads.run({ path, bytes })));
  } finally {
    users--;
    idle = setTimeout(stopAnalysisThreads, 2000).unref();
  }
}
