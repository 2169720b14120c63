import type { Span } from "../../../outline.ts";
import type { Problem, Scan } from "../../../parsing/scan.ts";
import { applyEdits } from "../../../parsing/spans.ts";

/** The text in ASCII and at the same length, with spaces for comments, blank strings, and line feeds for line ends. */
export function plainCode(text: string, { comments, strings }: Scan): string {
  const literal = ({ start, end }: Span): string =>
    end - start > 1 && /["']/.test(text.charAt(end - 1)) ? `"${" ".repeat(end - start - 2)}"` : "@".padEnd(end - start);
  const code = applyEdits(text, [
    ...comments.map((span) => ({ ...span, text: " ".repeat(span.end - span.start) })),
    ...strings.map((span) => ({ ...span, text: literal(span) })),
  ]);
  return code
    .replace(/\r(?=\n)|[\uFEFF\f\v]/g, " ")
    .replaceAll("\r", "\n")
    .replace(/[\u0080-\uFFFF]/g, "x");
}

/** The code that the grammar will be given. It is changed in place, and so keeps the file's offsets. */
export class Draft {
  /** Code that the grammar is spared, though its names are still uses. */
  readonly loose: Span[] = [];
  readonly problems: Problem[] = [];
  private bytes: Buffer;

  constructor(code: string) {
    this.bytes = Buffer.from(code, "latin1");
  }

  code(span?: Span): string {
    return this.bytes.toString("latin1", span?.start, span?.end);
  }

  put(offset: number, text: string): void {
    this.bytes.write(text, offset, "latin1");
  }

  /** Adds closing braces past the end of the file. */
  close(count: number): void {
    this.bytes = Buffer.concat([this.bytes, Buffer.from("}".repeat(count))]);
  }

  erase({ start, end }: Span): void {
    this.bytes.fill(" ", start, end);
  }

  setAside(span: Span): void {
    const code = this.code(span);
    const start = span.end - code.trimStart().length;
    if (start < span.end) this.loose.push({ start, end: span.start + code.trimEnd().length });
    this.erase(span);
  }
}
