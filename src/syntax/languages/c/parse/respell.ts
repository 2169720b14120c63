// Macros that the grammars would accept and misread, so that no error would draw attention to them.
import type { Span } from "../../../outline.ts";
import { skipSpace, skipSpaceBack } from "../../../parsing/lines.ts";
import { bracketPairs } from "../../../parsing/scan.ts";
import { KEYWORD, looksLikeMacro, TEST_MACRO, TYPE_WORDS } from "../words.ts";
import type { Draft } from "./draft.ts";

const PLAIN_HEAD = "T f()";

/** In each, the first group is a macro that stands for attributes. */
const ATTRIBUTES = [
  /\b(?:class|struct|union)\s+(\w+(?:\([^()]*\))?)\s+(?!final\b)\w+(?:\s+final)?\s*(?:\{|:(?!:))/dg,
  new RegExp(
    String.raw`(?<![\w)])(\w+)[ \t]+(?:const\s+)?(?:${TYPE_WORDS}|static|extern|inline|virtual|explicit)\b`,
    "dg",
  ),
  /^(\w+)[ \t]+\w+[\s*]*\(\w+\)\s*\(/dgm,
  /^[ \t]*(\w+_(?:BEGIN|END)_\w+|Q_OBJECT)[ \t]*$/dgm,
];

/** Valid C++ that the grammar rejects: `new T*[n]`, and pointers to members. */
const GRAMMAR_GAPS =
  /(\*+(?=\s*\[[^[\]]+\]\s*[;,)(])(?<=\bnew [^;=]{1,80})|->\*|(?<=[\w)\]])\.\*|\b(?:\w+::)+(?=\*))/dg;

/** Gives the heads of the blocks that a macro opens, as `TEST(Parser, Empty) {` does. Each is made to look a function. */
export function respellMacros(draft: Draft): Span[] {
  const code = draft.code();
  for (const { index } of code.matchAll(/\\(?= *\n)/g)) draft.put(index, " ");
  for (const { 0: label, index } of code.matchAll(
    /\b(?:(?:public|protected|private) +(?:slots|Q_SLOTS)|signals|Q_SIGNALS)(?=:\s)/g,
  )) {
    draft.put(index, "public".padEnd(label.length));
  }
  for (const { 1: spared = "", indices } of code.matchAll(GRAMMAR_GAPS)) {
    draft.put(indices?.[1]?.[0] ?? 0, (spared.endsWith("*") && /^[.-]/.test(spared) ? "+" : "").padEnd(spared.length));
  }
  for (const pattern of ATTRIBUTES) {
    for (const { 1: macro = "", indices } of code.matchAll(pattern)) {
      const [start = 0, end = 0] = indices?.[1] ?? [];
      if (looksLikeMacro(macro.replace(/\(.*/s, ""))) draft.setAside({ start, end });
    }
  }
  return macroHeads(draft);
}

function macroHeads(draft: Draft): Span[] {
  const code = draft.code();
  const heads: Span[] = [];
  let pairs: Map<number, number> | undefined;
  for (const { 0: lead, 1: indent = "", 2: name = "", index } of code.matchAll(/^([ \t]*)(\w+)[ \t]*\(/gm)) {
    const isMacro = TEST_MACRO.test(name) ? name !== "Test" || indent === "" : indent === "" && looksLikeMacro(name);
    if (!isMacro || KEYWORD.test(name) || /[^;{})]/.test(code.charAt(skipSpaceBack(code, index) - 1))) continue;
    pairs ??= bracketPairs(code);
    const head = { start: index + indent.length, end: (pairs.get(index + lead.length - 1) ?? index) + 1 };
    if (code[skipSpace(code, head.end)] !== "{" || head.end - head.start < PLAIN_HEAD.length) continue;
    draft.put(head.start, PLAIN_HEAD.padEnd(head.end - head.start));
    heads.push(head);
  }
  return heads;
}
