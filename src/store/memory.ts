// What a process keeps of a store from one transaction to the next.

/** Values that are named by hashes, and so never change. */
export interface Kept<Value> {
  get(hash: string): Value | undefined;
  set(hash: string, value: Value, bytes: number): void;
}

export interface Origin {
  /** Tells this store from every other in the process. Nothing that is stored can, since it may have been copied. */
  name: string;
  /** Each statement is a trip over a network. */
  isFar: boolean;
  /** Only SQLite has this. */
  loadExtension?(file: string): void;
}

const origins = new WeakMap<object, Origin>();

/** Gives `db` back. */
export function withOrigin<Transaction extends object>(db: Transaction, origin: Origin): Transaction {
  origins.set(db, origin);
  return db;
}

/** For a transaction that must see what is stored, whatever was kept. */
export function withNothingKept<Transaction extends object>(db: Transaction): Transaction {
  return withOrigin(db, { ...originOf(db), isFar: false });
}

export function originOf(db: object): Origin {
  const origin = origins.get(db);
  if (!origin) throw new Error("That is not a transaction of a store");
  return origin;
}

/** For all the universes of a process together. */
const MOST_BYTES = 64_000_000;
const MOST_BYTES_EACH = 4_000_000;
const OVERHEAD_BYTES = 1000;

/** The one that was used last is last. */
const entries = new Map<string, { value: unknown; bytes: number }>();
let totalBytes = 0;

function forget(key: string): void {
  totalBytes -= entries.get(key)?.bytes ?? 0;
  entries.delete(key);
}

function keep(key: string, entry: { value: unknown; bytes: number }): void {
  forget(key);
  entries.set(key, entry);
  totalBytes += entry.bytes;
  if (totalBytes <= MOST_BYTES) return;
  for (const oldest of entries.keys()) {
    forget(oldest);
    if (totalBytes <= MOST_BYTES * 0.9) return;
  }
}

/** A value that is kept need not be stored, so whether the store has it must still be asked of the store. */
export function keptUnder<Value>(scope: string): Kept<Value> {
  return {
    get(hash): Value | undefined {
      const entry = entries.get(scope + hash);
      if (entry) keep(scope + hash, entry);
      return entry?.value as Value | undefined;
    },
    set(hash, value, bytes): void {
      if (bytes <= MOST_BYTES_EACH) keep(scope + hash, { value, bytes: bytes + OVERHEAD_BYTES });
    },
  };
}
