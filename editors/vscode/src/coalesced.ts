const PAUSE_MS = 200;

/** Gives a function that asks for `work` soon. Runs never overlap, and all that ask during one share the next. */
export function coalesced(work: () => Promise<unknown>, onError: (error: unknown) => void): () => void {
  let last: Promise<unknown> = Promise.resolve();
  let isAsked = false;
  return () => {
    if (isAsked) return;
    isAsked = true;
    setTimeout(() => {
      last = last.then(() => {
        isAsked = false;
        return work().catch(onError);
      });
    }, PAUSE_MS);
  };
}
