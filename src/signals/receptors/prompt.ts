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

/**
 * Lines are heard one at a time, until the input ends or `:quit`. A script's wait their turn. A person's do not, or a
 * "yes" that was typed ahead would grant what nobody has yet read. What is said may be anyone's text.
 */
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
  let hearing: Promise<void> | undefined;
  lines.on("close", () => {
    isOpen = false;
  });
  const ask = (): void => {
    if (!isOpen || !lines.terminal) return;
    // Half a line that was typed ahead goes too. Ctrl-Y brings it back.
    for (const name of lines.line ? ["e", "u"] : []) lines.write(null, { ctrl: true, name });
    lines.prompt();
  };
  // readline takes Ctrl-C for itself, and the program could then never be stopped.
  lines.on("SIGINT", () => {
    if (!talker.interrupt()) process.kill(process.pid, "SIGINT");
    else if (!hearing) {
      say("\nIt was stopped");
      ask();
    }
  });
  const tell = (error: unknown): void => {
    if (isStopped) return;
    say(error instanceof CosmError ? `${error.message}\n${error.hint}` : (error as Error).message);
  };
  const hear = async (line: string): Promise<void> => {
    if (line) await talker.hear(line, say).catch(tell);
    ask();
  };
  const listen = async (): Promise<void> => {
    if (lines.terminal) say(talker.greeting);
    ask();
    for await (const typed of lines) {
      const line = typed.trim();
      if (isStopped || line === ":quit") break;
      if (!lines.terminal) await hear(line);
      else if (!hearing) {
        hearing = hear(line).finally(() => {
          hearing = undefined;
        });
      } else if (line === ":stop") talker.interrupt();
      else if (line) say("That was not sent: the last task is not over. Ctrl-C stops it.");
    }
    lines.close();
    await hearing;
    if (lines.terminal && !isStopped) say(`${id} has stopped listening.`);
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
