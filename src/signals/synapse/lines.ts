// The framing of the TCP broker's protocol: one JSON object on each line.
import type { Socket } from "node:net";
import { isFields } from "../codec.ts";
import type { Fields } from "../envelope.ts";

/** The limit of Python's stream reader. A longer line ends the connection of whichever side reads it. */
export const MAX_LINE_BYTES = 64 * 1024;

/** How much longer a `msg` line to a Python client is than the `pub` line that caused it, newline included. */
export const DELIVERY_BYTES = `"sub_id":"",\n`.length + 32;

/** Lets the other side begin on a long batch while the rest is being made. */
const BATCH_LENGTH = 16 * 1024;

export function parseLine(line: string): Fields | undefined {
  try {
    const value: unknown = JSON.parse(line);
    return isFields(value) ? value : undefined;
  } catch {
    return undefined;
  }
}

/** A line that is longer than `maxLength` is given cut short, as soon as that is known, and the rest is skipped. */
export function readLines(socket: Socket, maxLength: number, onLine: (line: string, isCut: boolean) => void): void {
  let begun = "";
  let isSkipping = false;
  socket.setEncoding("utf8").on("data", (chunk: string) => {
    let start = 0;
    for (let end = chunk.indexOf("\n"); end !== -1 && !socket.destroyed; end = chunk.indexOf("\n", start)) {
      const line = begun + chunk.slice(start, end);
      if (!isSkipping) onLine(line, line.length > maxLength);
      begun = "";
      isSkipping = false;
      start = end + 1;
    }
    if (isSkipping || socket.destroyed) return;
    begun += chunk.slice(start);
    if (begun.length <= maxLength) return;
    onLine(begun, true);
    begun = "";
    isSkipping = true;
  });
}

/** Writes all the lines of one turn of the event loop with one system call. */
export class LineWriter {
  readonly #socket: Socket;
  #batch = "";
  #isScheduled = false;

  constructor(socket: Socket) {
    this.#socket = socket.setNoDelay(true).setKeepAlive(true, 15_000);
  }

  write(line: string): void {
    this.#batch += `${line}\n`;
    if (this.#batch.length >= BATCH_LENGTH) this.flush();
    else if (!this.#isScheduled) {
      this.#isScheduled = true;
      setImmediate(() => {
        this.#isScheduled = false;
        this.flush();
      });
    }
  }

  send(message: Fields): void {
    this.write(JSON.stringify(message));
  }

  flush(): void {
    if (this.#batch !== "" && this.#socket.writable) this.#socket.write(this.#batch);
    this.#batch = "";
  }
}
