// Fits the sections of a context into a budget of tokens.
import { countTokens } from "./tokens.ts";

/** One line or more, listed under its file. Rendering is put off because most of a long list will not fit. */
export interface Item {
  path: string;
  render(): Promise<string>;
}

export class Section {
  readonly noun: string;
  private readonly title: string;
  private readonly items: readonly Item[];
  private readonly shown: { text: string; tokens: number }[] = [];

  constructor(title: string, noun: string, items: readonly Item[]) {
    this.title = title;
    this.noun = noun;
    this.items = items;
  }

  get text(): string {
    return this.shown.map(({ text }) => text).join("");
  }

  get tokens(): number {
    return this.shown.reduce((sum, { tokens }) => sum + tokens, 0);
  }

  get missing(): number {
    return this.items.length - this.shown.length;
  }

  /** Shows as many of its first items as fit in `room` tokens, be that more or fewer than before. */
  async fit(room: number): Promise<void> {
    let left = room - this.tokens;
    while (left < 0 && this.shown.length > 0) left += this.shown.pop()?.tokens ?? 0;
    for (let item = this.items[this.shown.length]; item; item = this.items[this.shown.length]) {
      const before = this.items[this.shown.length - 1];
      const opening = (before ? "" : `\n${this.title}:\n`) + (item.path === before?.path ? "" : `${item.path}\n`);
      const text = `${opening}${await item.render()}\n`;
      const tokens = countTokens(text);
      if (tokens > left) return;
      left -= tokens;
      this.shown.push({ text, tokens });
    }
  }
}

/** What each later section keeps when the first does not fit whole. */
const KEPT_SHARE = 0.1;

/** Sections are served in order. A first one that is too long would leave nothing, so then the others keep a little. */
export async function fitSections(sections: readonly Section[], room: number): Promise<void> {
  const [first, ...others] = sections;
  await first?.fit(room);
  if (first && first.missing > 0) for (const section of others) await section.fit(room * KEPT_SHARE);
  for (const section of sections) {
    await section.fit(sections.reduce((left, other) => (other === section ? left : left - other.tokens), room));
  }
}
