// Writes a JSON array of distinct rows. Rows are built and compared as bytes: as strings in a Map, they took a quarter
// of the time of indexing.

const [OPEN, CLOSE, COMMA, QUOTE, BACKSLASH, MINUS, ZERO] = [91, 93, 44, 34, 92, 45, 48];
const FIRST_SLOTS = 256;

function withRoom(bytes: Buffer, used: number, wanted: number): Buffer {
  if (used + wanted <= bytes.length) return bytes;
  const larger = Buffer.allocUnsafe(2 * (used + wanted));
  bytes.copy(larger, 0, 0, used);
  return larger;
}

/** A row may be opened, filled and closed in the middle of another. Every cell is written with a comma after it. */
export class RowTable {
  /** The rows that are open, innermost last. */
  private open: Buffer = Buffer.allocUnsafe(4096);
  private top = 0;
  private closed: Buffer = Buffer.allocUnsafe(65536);
  /** Row N is from `ends[N - 1]` to `ends[N]`. */
  private ends = [1];
  private hashes = [0];
  /** Row numbers by hash, with linear probing. */
  private slots = new Int32Array(FIRST_SLOTS);

  clear(): void {
    this.top = 0;
    this.closed[0] = OPEN;
    this.ends = [1];
    this.hashes = [0];
    this.slots = this.slots.length > FIRST_SLOTS ? new Int32Array(FIRST_SLOTS) : this.slots.fill(0);
  }

  number(value: number): void {
    const bytes = this.room(24);
    if (value < 0) bytes[this.top++] = MINUS;
    let rest = Math.abs(value);
    let end = this.top + 1;
    for (let limit = 10; rest >= limit; limit *= 10) end++;
    for (let at = end - 1; at >= this.top; at--) {
      bytes[at] = ZERO + (rest % 10);
      rest = Math.trunc(rest / 10);
    }
    bytes[end] = COMMA;
    this.top = end + 1;
  }

  text(value: string): void {
    const bytes = this.room(value.length + 3);
    let end = this.top;
    bytes[end++] = QUOTE;
    for (let at = 0; at < value.length; at++) {
      const code = value.charCodeAt(at);
      if (code < 32 || code > 126 || code === QUOTE || code === BACKSLASH) return void this.json(value);
      bytes[end++] = code;
    }
    bytes[end++] = QUOTE;
    bytes[end++] = COMMA;
    this.top = end;
  }

  flag(): void {
    this.json(true);
  }

  openList(): void {
    this.room(1)[this.top++] = OPEN;
  }

  closeList(): void {
    const bytes = this.room(2);
    if (bytes[this.top - 1] === COMMA) this.top--;
    bytes[this.top++] = CLOSE;
    bytes[this.top++] = COMMA;
  }

  /** Gives what `closeRow` needs. */
  openRow(code: number): number {
    const start = this.top;
    this.openList();
    this.number(code);
    return start;
  }

  /** Gives the row's number, counted from 1: that of an equal earlier row, if there is one. */
  closeRow(start: number): number {
    this.closeList();
    const { open, top, ends, hashes, slots } = this;
    const from = ends[ends.length - 1] as number;
    this.closed = withRoom(this.closed, from, top - start);
    const { closed } = this;
    let hash = 0;
    let end = from;
    for (let at = start; at < top; at++) {
      closed[end++] = open[at] as number;
      hash = Math.imul(hash ^ (open[at] as number), 0x01000193);
    }
    hash >>>= 8;
    this.top = start;
    let slot = hash & (slots.length - 1);
    for (let row = slots[slot] as number; row > 0; row = slots[slot] as number) {
      if (hashes[row] === hash && this.isRow(row, from, end)) return row;
      slot = (slot + 1) & (slots.length - 1);
    }
    slots[slot] = ends.length;
    ends.push(end);
    if (hashes.push(hash) * 2 > slots.length) this.spread();
    return ends.length - 1;
  }

  /** The rows, and last the one cell that was written outside any row. */
  finish(): string {
    const from = this.ends[this.ends.length - 1] as number;
    this.closed = withRoom(this.closed, from, this.top);
    for (let at = 0; at < this.top; at++) this.closed[from + at] = this.open[at] as number;
    this.closed[from + this.top - 1] = CLOSE;
    return this.closed.toString("utf8", 0, from + this.top);
  }

  private json(value: string | boolean): void {
    const text = `${JSON.stringify(value)},`;
    this.top += this.room(3 * text.length).write(text, this.top);
  }

  private room(wanted: number): Buffer {
    if (this.top + wanted > this.open.length) this.open = withRoom(this.open, this.top, wanted);
    return this.open;
  }

  private isRow(row: number, from: number, end: number): boolean {
    const start = this.ends[row - 1] as number;
    if ((this.ends[row] as number) - start !== end - from) return false;
    for (let at = 0; at < end - from; at++) if (this.closed[start + at] !== this.closed[from + at]) return false;
    return true;
  }

  private spread(): void {
    const slots = new Int32Array(this.slots.length * 4);
    for (let row = 1; row < this.hashes.length; row++) {
      let slot = (this.hashes[row] as number) & (slots.length - 1);
      while (slots[slot] !== 0) slot = (slot + 1) & (slots.length - 1);
      slots[slot] = row;
    }
    this.slots = slots;
  }
}
