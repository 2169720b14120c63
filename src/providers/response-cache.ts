// Answers on disk, a file for each, named by a hash of the request. The least recently used go first.
import { createHash } from "node:crypto";
import { mkdirSync, readdirSync, readFileSync, rmSync, statSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { systemCode } from "../model/errors.ts";
import { writeWhole } from "../model/write-whole.ts";

/** A cache that is full, read-only or damaged only costs a request. */
function unlessDiskFails<Result>(work: () => Result): Result | undefined {
  try {
    return work();
  } catch (error) {
    if (systemCode(error) || error instanceof SyntaxError) return undefined;
    throw error;
  }
}

export class ResponseCache {
  readonly #folder: string;
  readonly #mostBytes: number;

  constructor(folder: string, mostBytes: number) {
    this.#folder = folder;
    this.#mostBytes = mostBytes;
  }

  #fileOf(request: unknown): string {
    return join(this.#folder, createHash("sha256").update(JSON.stringify(request)).digest("hex"));
  }

  get<Answer>(request: unknown): Answer | undefined {
    return unlessDiskFails(() => {
      const file = this.#fileOf(request);
      utimesSync(file, new Date(), new Date());
      return JSON.parse(readFileSync(file, "utf8"));
    });
  }

  put(request: unknown, answer: unknown): void {
    unlessDiskFails(() => {
      mkdirSync(this.#folder, { recursive: true, mode: 0o700 });
      writeWhole(this.#fileOf(request), JSON.stringify(answer), { mode: 0o600 });
      this.#trim();
    });
  }

  #trim(): void {
    const files = readdirSync(this.#folder).map((name) => {
      const path = join(this.#folder, name);
      const { size = 0, mtimeMs = 0 } = statSync(path, { throwIfNoEntry: false }) ?? {};
      return { path, size, mtimeMs };
    });
    let bytes = 0;
    for (const { path, size } of files.sort((left, right) => right.mtimeMs - left.mtimeMs)) {
      bytes += size;
      if (bytes > this.#mostBytes) rmSync(path, { force: true });
    }
  }
}
