/** What a waiting Signal costs besides its text, so that a flood of empty ones is bounded too. */
const OVERHEAD_BYTES = 64;

export interface Message {
  subject: string;
  frame: string;
}

// Counting characters is free, and counting their bytes is not. Text beyond Latin-1 takes up to twice what is counted.
const weigh = ({ subject, frame }: Message): number => subject.length + frame.length + OVERHEAD_BYTES;

/** First in, first out, and it knows its weight. A long array's own `shift` copies all that is left. */
export class MessageQueue<Item extends Message = Message> {
  bytes = 0;
  #items: (Item | undefined)[] = [];
  #head = 0;

  get length(): number {
    return this.#items.length - this.#head;
  }

  push(item: Item): void {
    this.#items.push(item);
    this.bytes += weigh(item);
  }

  shift(): Item | undefined {
    const item = this.#items[this.#head];
    if (!item) return undefined;
    this.#items[this.#head++] = undefined;
    this.bytes -= weigh(item);
    if (this.#head > 1024 && this.#head > this.length) {
      this.#items = this.#items.slice(this.#head);
      this.#head = 0;
    }
    return item;
  }

  drop(count: number): void {
    for (let left = count; left > 0; left--) this.shift();
  }

  *[Symbol.iterator](): Generator<Item> {
    for (let at = this.#head; at < this.#items.length; at++) yield this.#items[at] as Item;
  }
}
