import type { SymbolKind } from "../../../model/code.ts";
import { isGroup, isMark, receiverOf } from "../../layers/code/phrases.ts";
import { type Token, tokenize } from "../../layers/code/tokens.ts";
import type { DataTree } from "../../layers/data-language.ts";
import { type LayerFacts, noLayerFacts } from "../../layers/form.ts";
import type { Places } from "../../layers/places.ts";
import type { Declaration } from "../../parsing/build-outline.ts";
import { slashCommentScanner } from "../../parsing/scan.ts";

const KINDS = new Map<string, SymbolKind>([
  ["service", "Interface"],
  ["rpc", "Method"],
  ["message", "Struct"],
  ["enum", "Enum"],
]);
const DEEPEST = 50;

const scan = slashCommentScanner(/"(?:[^"\\\r\n]|\\.)*"|'(?:[^'\\\r\n]|\\.)*'/);

export function read(text: string): DataTree {
  const tokens = tokenize(text, "//");
  const declarations = declarationsIn(tokens[0]?.parent?.items ?? [], 0);
  return { declarations, comments: scan(text).comments, facts: (places) => factsOf(tokens, places) };
}

function declarationsIn(tokens: readonly Token[], depth: number): Declaration[] {
  return tokens.flatMap(({ text, start, next: name }): Declaration[] => {
    const kind = KINDS.get(text);
    if (!kind || name?.kind !== "word" || !isGroup(name.next, kind === "Method" ? "(" : "{")) return [];
    const last = kind === "Method" ? endOfRpc(name.next) : name.next;
    const span = { start, end: last.end };
    const members = kind === "Method" || depth > DEEPEST ? [] : declarationsIn(last.items, depth + 1);
    return [{ ...span, kind, name: name.text, nameStart: name.start, signature: [span], members }];
  });
}

function endOfRpc(request: Token): Token {
  const response = request.next?.text === "returns" && isGroup(request.next.next, "(") ? request.next.next : request;
  const { next } = response;
  return next && (isMark(next, ";") || isGroup(next, "{")) ? next : response;
}

function factsOf(tokens: readonly Token[], places: Places): LayerFacts {
  const facts = noLayerFacts();
  for (const { kind, name, qualifiedName: place, parent } of places.symbols) {
    const rpc = { service: places.symbols[parent]?.name ?? "", method: name };
    if (kind === "Method") {
      facts.rpcs.push({ ...rpc, place });
      facts.uses.push({ ...rpc, place, line: 0, type: "rpc-declared" });
    } else if (kind !== "Interface") facts.messages.push({ name, place });
  }
  for (const token of tokens.filter(isTypeName)) {
    const position = places.positionOf(token.start);
    if (position.place !== "") facts.uses.push({ ...position, type: "message", message: token.text });
  }
  return facts;
}

/** The type of a field, of a map's values, or of a request or response. */
function isTypeName(token: Token): boolean {
  const { text, next, parent } = token;
  if (token.kind !== "word" || !/^[A-Z]/.test(text) || receiverOf(token)?.text === "protobuf") return false;
  return isMark(next, ">") || (next?.kind === "word" && isMark(next.next, "=")) || (!next && isGroup(parent, "("));
}
