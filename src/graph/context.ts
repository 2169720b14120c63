import { addressOf, type Place } from "../model/code.ts";
import { compareText, groupBy, unique } from "../model/collections.ts";
import type { IndexedSymbol } from "../model/index-tables.ts";
import { linesOf, plural } from "../model/text.ts";
import { type Document, symbolNamed } from "../syntax/document.ts";
import type { OutlineSymbol } from "../syntax/outline.ts";
import { type Dependant, dependenciesOf } from "./blast-radius.ts";
import { countTokens } from "./tokens.ts";
import type { View } from "./view.ts";

export interface Context {
  text: string;
  tokens: number;
  /** Whether the symbol's own source fitted. */
  whole: boolean;
  leftOut: string[];
}

/** One line or more, listed under its file. Rendering is put off because most of a long list will not fit. */
interface Item {
  path: string;
  render(): Promise<string>;
}

interface Section {
  title: string;
  noun: string;
  items: Item[];
}

const LONGEST_LINE = 200;
const LONGEST_DECLARATION_LINES = 12;
/** Kept back for saying what was left out. */
const CLOSING_TOKENS = 40;

/** What an agent needs in order to change `symbol`, best first: its source, its uses, what it uses, what lies further. */
export async function contextOf(
  view: View,
  symbol: IndexedSymbol,
  radius: Dependant[],
  budget: number,
): Promise<Context> {
  const lines = linesReader(view);
  const source = await sourceLines(view, symbol);
  const heading = `${addressOf(symbol)} (${symbol.kind}, lines ${symbol.startLine}-${symbol.endLine})\n`;
  const page = new Page(budget - CLOSING_TOKENS);
  const leftOut: string[] = [];
  page.add(heading);
  const shown = page.add(source.join("")) ? source.length : source.findIndex((line) => !page.add(line));
  if (shown !== -1 && shown < source.length) leftOut.push(`${plural(source.length - shown, "line")} of its source`);
  const whole = leftOut.length === 0;

  const direct = radius
    .filter(({ depth }) => depth === 1)
    .sort((left, right) => compareText(left.confidence, right.confidence));
  const sections: Section[] = [
    { title: "Used by", noun: "user", items: await useItems(view, direct, lines) },
    { title: "Uses", noun: "signature", items: await signatureItems(view, symbol) },
    { title: "Further out", noun: "more distant file", items: nameItems(radius.filter(({ depth }) => depth > 1)) },
  ];
  for (const section of sections) {
    const missing = section.items.length - (whole ? await page.addSection(section) : 0);
    if (missing > 0) leftOut.push(plural(missing, section.noun));
  }
  const text = page.text + (leftOut.length > 0 ? `\nLeft out: ${leftOut.join(", ")}.\n` : "");
  return { text, tokens: countTokens(text), whole, leftOut };
}

class Page {
  text = "";
  private room: number;

  constructor(room: number) {
    this.room = room;
  }

  add(text: string): boolean {
    const tokens = countTokens(text);
    if (tokens > this.room) return false;
    this.room -= tokens;
    this.text += text;
    return true;
  }

  /** Gives how many items fitted. */
  async addSection({ title, items }: Section): Promise<number> {
    for (const [at, item] of items.entries()) {
      const opening = (at === 0 ? `\n${title}:\n` : "") + (item.path === items[at - 1]?.path ? "" : `${item.path}\n`);
      if (!this.add(`${opening}${await item.render()}\n`)) return at;
    }
    return items.length;
  }
}

function linesReader(view: View): (path: string) => Promise<string[]> {
  const read = new Map<string, string[]>();
  return async (path) => {
    const lines = read.get(path) ?? linesOf((await view.document(path))?.text ?? "");
    read.set(path, lines);
    return lines;
  };
}

async function sourceLines(view: View, { path, name }: Place): Promise<string[]> {
  const document = await view.document(path);
  const symbol = document && symbolNamed(document, name);
  return symbol ? linesOf(`${document.text.slice(symbol.start, symbol.end)}\n`.replaceAll("\r\n", "\n")) : [];
}

function clip(line: string): string {
  const text = line.trim();
  return text.length > LONGEST_LINE ? `${text.slice(0, LONGEST_LINE)}…` : text;
}

async function useItems(view: View, users: Dependant[], lines: (path: string) => Promise<string[]>): Promise<Item[]> {
  const starts = new Map((await view.symbolsAt(users)).map((symbol) => [addressOf(symbol), symbol.startLine]));
  return users.map((user) => ({
    path: user.path,
    render: async () => {
      const text = await lines(user.path);
      const start = starts.get(addressOf(user)) ?? 1;
      const numbers = unique(user.edges.flatMap((edge) => edge.lines)).sort((left, right) => left - right);
      const sites = numbers.map((line) => `${start + line}: ${clip(text[start + line - 1] ?? "")}`);
      const name = (user.name || "(top level)") + (user.confidence === "likely" ? " (likely)" : "");
      return ` ${name}${sites.length === 1 ? " " : "\n  "}${sites.join("\n  ")}`;
    },
  }));
}

async function signatureItems(view: View, symbol: IndexedSymbol): Promise<Item[]> {
  const used = (await dependenciesOf(view, symbol)).filter(({ name }) => name !== "");
  return used.map(({ path, name }) => ({
    path,
    render: async () => {
      const document = await view.document(path);
      const target = document && symbolNamed(document, name);
      return ` ${target ? signatureOf(document, target) : name}`;
    },
  }));
}

/** A function's or class's header; the start of any other declaration, since its shape is what its users need. */
function signatureOf({ text }: Document, symbol: OutlineSymbol): string {
  const hasCode = ["Function", "Method", "Class", "Namespace", "Test"].includes(symbol.kind);
  const code = text.slice(symbol.codeStart, hasCode ? (symbol.body?.start ?? symbol.end) : symbol.end);
  const lines = linesOf(code.replace(/\s*\{?\s*$/, ""))
    .map(clip)
    .filter((line) => !/^(\/[/*]|\*|# |$)/.test(line));
  const shown = lines.slice(0, LONGEST_DECLARATION_LINES);
  const owner = symbol.parent === -1 ? "" : `${symbol.qualifiedName}: `;
  return owner + shown.join(hasCode ? " " : "\n  ") + (shown.length < lines.length ? " …" : "");
}

function nameItems(dependants: Dependant[]): Item[] {
  return [...groupBy(dependants, ({ path }) => path)].map(([path, group]) => ({
    path,
    render: async () => ` ${group.map(({ name }) => name || "(top level)").join(", ")}`,
  }));
}
