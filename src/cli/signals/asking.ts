// Putting a neuron's question to the person at the terminal.
import { createInterface } from "node:readline";
import type { Answer, Question } from "../../signals/participants/context.ts";
import { fieldText } from "../../signals/receptors/receptor.ts";
import { plain } from "../terminal.ts";

const shown = (value: unknown): string => plain(fieldText(value));

export function questionText({ type, id, directed, payload }: Question): string {
  const asks =
    type === "PERMISSION" ? `asks permission to: ${shown(payload.action)}` : `asks: ${shown(payload.question)}`;
  const fields = ["scope", "reason", "context"].filter((name) => payload[name] !== undefined);
  const details = [...fields.map((name) => `  ${name}: ${shown(payload[name])}`), `  id: ${shown(id)}`];
  return `${[`${shown(directed?.id ?? "A neuron")} ${asks}`, ...details].join("\n")}\n`;
}

const DECISIONS: readonly [RegExp, Answer][] = [
  [/^y(es)?$/i, { granted: true }],
  [/^o(nce)?$/i, { granted: true, ttlMs: 0 }],
  [/^no?$/i, { granted: false }],
  [/^$/, { granted: false, ttlMs: 0 }],
];

/** Reads answers from standard input, and asks on standard error. */
export class Person {
  readonly #reader = createInterface({ input: process.stdin, terminal: false });
  readonly #lines: string[] = [];
  #isOpen = true;
  #wake = (): void => {};

  /** `onLeaving` is called when the input ends. */
  constructor(onLeaving = (): void => {}) {
    this.#reader.on("line", (line) => {
      this.#lines.push(line);
      this.#wake();
    });
    this.#reader.on("close", () => {
      this.#isOpen = false;
      this.#wake();
      onLeaving();
    });
  }

  /** Whether another answer may come. */
  get isThere(): boolean {
    return this.#isOpen || this.#lines.length > 0;
  }

  /** Undefined if the input ends first. */
  async ask(question: Question): Promise<Answer | undefined> {
    // What was typed before the question was shown cannot be meant for it.
    if (process.stdin.isTTY) this.#lines.length = 0;
    process.stderr.write(questionText(question));
    for (;;) {
      const isPermission = question.type === "PERMISSION";
      const line = await this.#line(
        isPermission ? "Allow it? [y]es, [o]nce, [n]o, or Enter for not now: " : "Answer: ",
      );
      if (line === undefined) return undefined;
      if (!isPermission && line) return { answer: line };
      const [, decision] = DECISIONS.find(([pattern]) => isPermission && pattern.test(line)) ?? [];
      if (decision) return decision;
    }
  }

  leave(): void {
    this.#lines.length = 0;
    this.#reader.close();
  }

  async #line(prompt: string): Promise<string | undefined> {
    process.stderr.write(prompt);
    if (this.#isOpen && this.#lines.length === 0) {
      await new Promise<void>((resolve) => {
        this.#wake = resolve;
      });
    }
    if (!process.stdin.isTTY) process.stderr.write("\n");
    return this.#lines.shift()?.trim();
  }
}
