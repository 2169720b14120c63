// What a write leaves to be done at its end.

const withNews = new WeakSet<object>();

/** Has those who listen to the store woken once this transaction has committed. */
export function announce(db: object): void {
  withNews.add(db);
}

/** Runs `work` in a transaction that a store has begun. Also gives whether listeners are to be woken. */
export async function runWrite<Transaction extends object, Result>(
  db: Transaction,
  work: (db: Transaction) => Promise<Result>,
): Promise<[result: Result, hasNews: boolean]> {
  return [await work(db), withNews.has(db)];
}
