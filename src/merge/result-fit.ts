// Whether what a call gives back is still what the code around it expects. In doubt, it is.
import { type CalleeSignature, sitesIn } from "../graph/resolve/sites.ts";
import type { View } from "../graph/view.ts";
import type { Place } from "../model/code.ts";
import type { Document } from "../syntax/document.ts";
import type { Deferral, ResultRules, ResultUse } from "../syntax/merge-rules.ts";
import type { Span } from "../syntax/outline.ts";
import { bracketPairs, codeOnly } from "../syntax/parsing/scan.ts";
import { holds } from "../syntax/parsing/spans.ts";
import type { UseAt } from "./breaches.ts";
import { areUnrelated, isKnownValue, kindsIn, type TypeScope } from "./call-fit.ts";
import { symbolNamed } from "./uses.ts";

/** `a.b().` in `a.b().f()`. */
const RECEIVER =
  /(?<![\p{L}\p{N}_$"])(?:(?:new )?[\p{L}\p{N}_$"]+(?:\((?:[^()]|\([^()]*\))*\)|\[[^[\]]*\]|!)*\s*\??\.\s*)+$/u;
const MAX_RECEIVER_LENGTH = 200;

/** How the result has changed, as the end of a sentence that starts with the function's name. */
export async function resultBreachOf(old: UseAt, fresh: UseAt, rules: TypeScope["rules"]): Promise<string | undefined> {
  const [was, now] = [onlySignatureOf(old), onlySignatureOf(fresh)];
  if (!rules.results || !was || !now) return undefined;
  const [before = "", after = ""] = [was.results[0], now.results[0]];
  const deferral = await newDeferralOf(old.uses.view, fresh.uses.view, old.site.target, fresh.site.target);
  if (!deferral && before === after) return undefined;
  const use = await useOf(fresh, rules.results);
  if (!use) return undefined;
  const scope = { rules, kindOf: await kindsIn(fresh.uses.view, [was, now], isUnderived), isRetyped: false };
  if (deferral) {
    const expectsValue = deferral === "async" && (rules.results.isLazy || isPlainValue(before, rules.results, scope));
    const neverRuns = deferral === "a generator" || rules.results.isLazy;
    const isBroken = { read: true, passed: expectsValue, dropped: neverRuns, awaited: false }[use];
    if (isBroken) return `is now ${deferral}`;
  }
  if (use === "dropped" || (await consumersOf(old)) !== (await consumersOf(fresh))) return undefined;
  const [expected, given] = use === "awaited" ? [before, after].map(rules.results.awaitedType) : [before, after];
  return areUnrelated(expected ?? "", given ?? "", scope) ? `now returns ${after}` : undefined;
}

function onlySignatureOf({ site }: UseAt): CalleeSignature | undefined {
  return site.call?.signatures.length === 1 && !site.viaField ? site.call.signatures[0] : undefined;
}

function isPlainValue(type: string, { awaitedType }: ResultRules, scope: TypeScope): boolean {
  return awaitedType(type) === type && isKnownValue(type, scope);
}

/** A type with a parent may be a narrower kind of anything, a string or a list included. */
async function isUnderived(view: View, { path, name }: Place): Promise<boolean> {
  return !(await sitesIn(view, path)).some(({ from, kind }) => from.name === name && kind === "extends");
}

/** What a function has become, if it no longer runs and returns as it did. */
export async function newDeferralOf(
  before: View,
  after: View,
  old: Place | undefined,
  fresh = old,
): Promise<Deferral | undefined> {
  const [was, now] = [old && (await codeOf(before, old)), fresh && (await codeOf(after, fresh))];
  if (!was || !now || was.text === now.text) return undefined;
  const [from, to] = [await deferralOf(was), await deferralOf(now)];
  return from && from !== "async" && to !== "plain" && to !== from ? to : undefined;
}

interface FunctionCode {
  document: Document;
  text: string;
  bodyStart: number;
}

async function codeOf(view: View, { path, name }: Place): Promise<FunctionCode | undefined> {
  const document = await view.document(path);
  const symbol = symbolNamed(document?.outline.symbols, name);
  if (!document || !symbol?.body || (symbol.kind !== "Function" && symbol.kind !== "Method")) return undefined;
  const { codeStart, end, body } = symbol;
  return { document, text: document.text.slice(codeStart, end), bodyStart: body.start - codeStart };
}

async function deferralOf({ document, text, bodyStart }: FunctionCode): Promise<Deferral | undefined> {
  const { results } = (await document.reader.language.merging()).contracts;
  const code = await bareCode(document, text);
  return results?.deferralOf(code.slice(0, bodyStart), code.slice(bodyStart));
}

/** At the same length, with line feeds for line ends. A string that holds `kept` is interpolated, and stays. */
async function bareCode({ reader }: Document, text: string, kept?: Span): Promise<string> {
  const { strings, prose } = (await reader.language.merging()).lexicon.literals(text);
  const code = codeOnly(text, { comments: prose, strings: strings.filter((span) => !(kept && holds(span, kept))) });
  return code.replaceAll("\r\n", " \n").replaceAll("\r", "\n");
}

async function useOf({ site, uses: { document } }: UseAt, rules: ResultRules): Promise<ResultUse | undefined> {
  const code = await bareCode(document, document.text, site);
  const { codeStart = 0, end = code.length } = symbolNamed(document.outline.symbols, site.from.name) ?? {};
  const rest = code.slice(site.end, end);
  const opener = /^\s*(?:\?\.|<[^()]*>)?\(/.exec(rest)?.[0];
  const close = opener === undefined ? undefined : bracketPairs(rest).get(opener.length - 1);
  const lead = code.slice(codeStart, site.start);
  const receiver = RECEIVER.exec(lead.slice(-MAX_RECEIVER_LENGTH))?.[0] ?? "";
  const before = lead.slice(0, lead.length - receiver.length);
  if (close === undefined || /(?<!\.)\.$/.test(before)) return undefined;
  return rules.useOf(before, rest.slice(close + 1));
}

/** The signatures that a result may flow into: the caller's own, and those of whatever else its line uses. */
async function consumersOf({ site, uses }: UseAt): Promise<string> {
  const neighbours = uses.sites.filter(({ line, text }) => line === site.line && text !== site.text);
  const symbols = await uses.view.symbolsAt([site.from, ...neighbours.flatMap(({ target }) => target ?? [])]);
  return symbols
    .map(({ signatureHash }) => signatureHash)
    .sort()
    .join();
}
