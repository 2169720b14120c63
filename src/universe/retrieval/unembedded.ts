// The texts that a client is to embed. Each depends on its symbol's own text alone, so a vector outlives a move.
import { ownTexts, spokenName } from "../../graph/search/words.ts";
import { groupBy } from "../../model/collections.ts";
import type { IndexedSymbol } from "../../model/index-tables.ts";
import { embeddedVersions, vectorExtension } from "../../store/vectors.ts";
import type { Code } from "../position.ts";
import { scopeOf } from "../search/scope.ts";
import { searchedFiles } from "../search/searched-files.ts";
import { newSecrets } from "../write/secrets.ts";
import type { Unembedded, UnembeddedRequest } from "./index.ts";

/** About what a small model reads. A symbol's name, comment and signature come first, and say the most. */
const MOST_CHARACTERS = 600;
/** Variables are where passwords of no known shape are kept, in code and in settings. */
const NAME_ONLY_KINDS: readonly string[] = ["Constant", "Variable"];
const SECRET_NAME = /secret|pass(word|wd|phrase)|token|credential|key|dsn|url|uri/i;

async function textsIn(code: Code, path: string, symbols: readonly IndexedSymbol[]): Promise<Unembedded["texts"]> {
  const document = await code.document(path);
  const own = document && ownTexts(document);
  const hasSecret = async (text: string): Promise<boolean> => (await newSecrets(path, "", text)).length > 0;
  const bodies = symbols.map(({ name }) => own?.get(name) ?? "");
  const needsCare = await hasSecret(bodies.join("\n"));
  const texts: Unembedded["texts"] = [];
  for (const [at, { name, kind, version }] of symbols.entries()) {
    const body = bodies[at] ?? "";
    const isWithheld =
      (NAME_ONLY_KINDS.includes(kind) && SECRET_NAME.test(name)) || (needsCare && (await hasSecret(body)));
    const whole = `${spokenName(name)}: ${isWithheld ? "" : body}`.replace(/\s+/g, " ").trim();
    texts.push({ version, text: whole.slice(0, MOST_CHARACTERS).replace(/\p{Surrogate}$/u, "") });
  }
  return texts;
}

export async function unembedded(code: Code, request: UnembeddedRequest): Promise<Unembedded> {
  const { db } = code.snapshot;
  const isInScope = await scopeOf(code, request.paths);
  const symbols = (await searchedFiles(code)).flatMap((file) => (isInScope(file.path) ? file.symbols : []));
  const byVersion = new Map(symbols.map((symbol) => [symbol.version, symbol]));
  const embedded = await embeddedVersions(db, request);
  const missing = [...byVersion.values()].filter(({ version }) => !embedded.has(version));
  const texts: Unembedded["texts"] = [];
  for (const [path, inFile] of groupBy(missing.slice(0, request.limit), (symbol) => symbol.path))
    texts.push(...(await textsIn(code, path, inFile)));
  return { texts, missing: missing.length, total: byVersion.size, can_rank: (await vectorExtension(db)) !== undefined };
}
