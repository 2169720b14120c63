/** Gives turns, in order, within one process. `take` resolves to the function that ends the turn. */
export class Turns {
  private last: Promise<void> = Promise.resolve();

  take(): Promise<() => void> {
    const before = this.last;
    return new Promise((begin) => {
      this.last = new Promise((end) => {
        before.then(() => begin(end));
      });
    });
  }
}
