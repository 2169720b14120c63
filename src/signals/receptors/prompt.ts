// A prompt on a terminal, or on any pair of streams.
import { createInterface } from "node:readline";
import type { Readable, Writable } from "node:stream";
import { CosmError } from "../../model/errors.ts";
import { plain } from "../../model/text.ts";

export interface Streams {
  /** By default, the process's. */
  input?: Readable;
  output?: Writable;
}

export interface Talker {
  greeting: string;
  hear(line: string, say: (text: string) => void): Promise<void>;
  /** Whether there was anything to stop. */
  interrupt(): boolean;
}

const taken = new WeakMap<Readable, string>();

/** Lines are heard one at a time, until the input ends or `:quit`. What is said may be anyone's text. */
export function startPrompt(id: string, streams: Streams, talker: Talker): { stop(): Promise<void> } {
  const { input = process.stdin, output = process.stdout } = streams;
  const say = (text: string): void => void output.write(`${plain(text)}\n`);
  if (taken.has(input)) {
    say(`${id} is not listening: ${taken.get(input)} has the terminal.`);
    return { stop: async () => {} };
  }
  taken.set(input, id);
  const lines = createInterface({ input, output, prompt: `${id}> ` });
  let [isOpen, isStopped] = [true, false];
  lines.on("close", () => {
    isOpen = false;
  });
  // readline takes Ctrl-C for itself, and the program could then never be stopped.
  lines.on("SIGINT", () => talker.interrupt() || process.kill(process.pid, "SIGINT"));
  const ask = (): void => void (isOpen && lines.terminal && lines.prompt());
  const tell = (error: unknown): void => {
    if (isStopped) return;
    say(error instanceof CosmError ? `${error.message}\n${error.hint}` : (error as Error).message);
  };
  const listen = async (): Promise<void> => {
    if (lines.terminal) say(talker.greeting);
    ask();
    for await (const line of lines) {
      if (isStopped || line.trim() === ":quit") break;
      if (line.trim()) await talker.hear(line.trim(), say).catch(tell);
      ask();
    }
    lines.close();
    taken.delete(input);
  };
  const over = listen().catch(tell);
  return {
    stop: () => {
      isStopped = true;
      talker.interrupt();
      lines.close();
      return over;
    },
  };
}
