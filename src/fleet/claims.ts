// A step's claims, and the symbols and files that they cite.
import { groupBy, unique } from "../model/collections.ts";
import { CosmError } from "../model/errors.ts";
import type { Citation, Claim } from "../model/molecules/shapes.ts";
import type { Change } from "../model/shapes.ts";
import { clipped, someOf } from "../model/text.ts";
import { hasCode } from "./events.ts";
import type { Fleet } from "./fleet.ts";

/** The checkpoint names every file, so a sweeping change loses nothing by citing only some. */
const MOST_CITED = 100;

export interface Stated {
  text: string;
  /** Symbols, or the paths of files. */
  sources: string[];
}

export type Unnumbered = Omit<Claim, "id">;

/** `text [source, source]`. A path may have brackets of its own. */
export function parseClaim(line: string): Stated {
  const [, text = line, sources = ""] = /^(.*\S)\s+\[((?:[^[\]]|\[[^[\]]*\])+)\]\.?$/.exec(line.trim()) ?? [];
  return { text: text.trim(), sources: sources.split(",").flatMap((one) => one.replaceAll("`", "").trim() || []) };
}

const CLAIM_LINE = /^([ \t]*(?:[-*] |\d+\. )?)(?:CLAIM:|\*\*CLAIM(?::\*\*|\*\*:))[ \t]*(\S.*)$/gm;

export const claimsIn = (answer: string): Stated[] =>
  [...answer.matchAll(CLAIM_LINE)].slice(0, MOST_CITED).map(([, , line = ""]) => parseClaim(clipped(line, 2000)));

/** Models often put a whole page in one code block. */
const FENCED_PAGE = /^(`{3,})(?:markdown|md)\r?\n(.*\n)\1$/s;

/** A model's answer as the text of a file. */
export function pageOf(answer: string): string {
  const page = FENCED_PAGE.exec(answer.trim())?.[2] ?? answer;
  return `${page.replace(CLAIM_LINE, "$1$2").trim()}\n`;
}

/** Finds sources at revisions, listing each revision's files once. */
export class Citer {
  private readonly fleet: Fleet;
  private readonly listings = new Map<string, Map<string, string>>();

  constructor(fleet: Fleet) {
    this.fleet = fleet;
  }

  async file(path: string, revision: string): Promise<Citation | undefined> {
    if (!this.listings.has(revision)) {
      const files = await this.fleet.universe.listFiles({ revision });
      this.listings.set(revision, new Map(files.map((file) => [file.path, file.hash])));
    }
    const hash = this.listings.get(revision)?.get(path);
    return hash === undefined ? undefined : { kind: "file", path, revision, hash };
  }

  async symbol(symbol: string, revision: string): Promise<Citation | undefined> {
    const { universe, agent } = this.fleet;
    try {
      const { address, version } = await universe.show({ agent, at: { revision }, symbol, isPast: true });
      return { kind: "symbol", address, revision, version };
    } catch (error) {
      if (hasCode(error, "not_found", "ambiguous", "invalid", "usage")) return undefined;
      throw error;
    }
  }

  /** Gives the claim with the sources that are there, and the names of those that are not. */
  async check({ text, sources }: Stated, revision: string): Promise<{ claim: Unnumbered; missing: string[] }> {
    const [citations, missing]: [Citation[], string[]] = [[], []];
    for (const source of unique(sources)) {
      const name = source.replace(/^\.\/|:\d+(-\d+)?$/g, "");
      const found = (await this.file(name, revision)) ?? (await this.symbol(name, revision));
      if (found) citations.push(found);
      else missing.push(source);
    }
    const note = missing.length > 0 ? ` (it cites ${missing.join(", ")}, which could not be found)` : "";
    return { claim: { text: text + note, citations }, missing };
  }

  /** What is gone is cited where it last was. */
  async changes(changes: readonly Change[], from: string, to: string): Promise<Unnumbered[]> {
    const { universe, agent } = this.fleet;
    const claims: Unnumbered[] = [];
    const withSymbols = new Set(changes.filter(({ address }) => address).map(({ path }) => path));
    const told = changes.filter(({ address, path }) => address || !withSymbols.has(path));
    for (const [op, some] of groupBy(told, (change) => change.op)) {
      const revision = op === "removed" ? from : to;
      const citations: (Citation | undefined)[] = [];
      for (const [path, inFile] of groupBy(some.slice(0, MOST_CITED), (change) => change.path)) {
        const addresses = inFile.flatMap(({ address }) => address ?? []);
        const { symbols = [] } = addresses.length > 0 ? await universe.outline({ agent, at: { revision }, path }) : {};
        for (const { address, version } of symbols.filter((one) => addresses.includes(one.address)))
          citations.push({ kind: "symbol", address, revision, version });
        citations.push(await this.file(path, revision));
      }
      const text = `${op[0]?.toUpperCase()}${op.slice(1)} ${someOf(some.map(({ address, path }) => address ?? path))}`;
      claims.push({ text, citations: citations.filter((one) => one !== undefined) });
    }
    return claims;
  }
}

export function missingSourceError(missing: readonly string[]): CosmError {
  const hint = "Cite a file by its path from the root, or a symbol by its address: path#Name";
  return new CosmError("not_found", `A claim cites ${someOf(missing)}, which the workspace does not have`, hint);
}
