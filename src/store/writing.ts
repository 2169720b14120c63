// What a write leaves to be done at its end.

interface Ending {
  hasNews: boolean;
  chores: (() => Promise<void>)[];
}

const endings = new WeakMap<object, Ending>();

function endingOf(db: object): Ending {
  const ending = endings.get(db);
  if (!ending) throw new Error("Only a write may change the store");
  return ending;
}

/** Has those who listen to the store woken once this transaction has committed. */
export function announce(db: object): void {
  endingOf(db).hasNews = true;
}

export function beforeCommit(db: object, chore: () => Promise<void>): void {
  endingOf(db).chores.push(chore);
}

/** Runs `work` in a transaction that a store has begun. Also gives whether listeners are to be woken. */
export async function runWrite<Transaction extends object, Result>(
  db: Transaction,
  work: (db: Transaction) => Promise<Result>,
): Promise<[result: Result, hasNews: boolean]> {
  const ending: Ending = { hasNews: false, chores: [] };
  endings.set(db, ending);
  const result = await work(db);
  for (const chore of ending.chores) await chore();
  return [result, ending.hasNews];
}
