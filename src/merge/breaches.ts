// Compares one use as it was written with the same use in a later tree.
import type { Site } from "../graph/resolve/sites.ts";
import type { View } from "../graph/view.ts";
import { leafOf, type Place } from "../model/code.ts";
import { linesOf } from "../model/text.ts";
import type { ContractRules } from "../syntax/merge-rules.ts";
import { kindsIn, misfitOf, mismatchOf, resultChangeOf } from "./call-fit.ts";
import { resultBreachOf } from "./result-fit.ts";
import { leadOf, symbolNamed, type Uses } from "./uses.ts";

export interface UseAt {
  site: Site;
  uses: Uses;
}

/** What has become of the target, as the end of a sentence that starts with its name; undefined if all is well. */
export async function breachOf(old: UseAt, fresh: UseAt, rules: ContractRules): Promise<string | undefined> {
  const { status, target } = old.site;
  if (status === "missing" || status === "unknown") return undefined;
  const isGone = async (): Promise<boolean> => target !== undefined && !(await exists(fresh.uses.view, target));
  if (fresh.site.status === "missing") {
    return (await isGone()) ? "was removed, renamed or moved" : "is no longer imported, exported or declared";
  }
  if (old.site.confidence !== "exact") return undefined;
  if (fresh.site.confidence !== "exact")
    return (await isGone()) || (await isLostConstant(old, fresh)) ? "was removed, renamed or moved" : undefined;
  if ((await isPrivate(fresh, rules)) && !(await isPrivate(old, rules))) return "is now private";
  if (runsTooEarly(fresh, rules) && !runsTooEarly(old, rules))
    return `is now declared below this use${fresh.site.atLoad ? ", which runs on load" : ""}`;
  return (
    (await callBreachOf(old, fresh, rules)) ??
    (await resultBreachOf(old, fresh, rules)) ??
    (await unimplementedOf(old, fresh))
  );
}

async function exists(view: View, place: Place): Promise<boolean> {
  if (place.name === "") return (await view.declarations([place.path])).size > 0;
  return (await view.symbolsAt([place])).length > 0;
}

/** An enum's constants are no symbols, and one that is gone is looked for in the enum's base outside the tree. */
async function isLostConstant({ site }: UseAt, { uses }: UseAt): Promise<boolean> {
  const document = site.viaField && site.target && (await uses.view.document(site.target.path));
  const holder = document && symbolNamed(document.outline.symbols, site.target?.name ?? "");
  if (!document || !holder || holder.kind !== "Enum") return false;
  return !document.text
    .slice(holder.codeStart, holder.end)
    .split(/[^\p{L}\p{N}_$]+/u)
    .includes(site.text);
}

async function isPrivate({ site: { target, viaField }, uses }: UseAt, rules: ContractRules): Promise<boolean> {
  if (!rules.isPrivate || !target || viaField || target.path === uses.document.path) return false;
  const home = await uses.view.document(target.path);
  const symbol = home && symbolNamed(home.outline.symbols, target.name);
  return (
    !!symbol && rules.isPrivate(home.text.slice(symbol.codeStart, symbol.nameStart), symbol, home, uses.document.path)
  );
}

function runsTooEarly({ site, uses: { document } }: UseAt, rules: ContractRules): boolean {
  if (site.inImport || site.target?.path !== document.path) return false;
  const symbol = symbolNamed(document.outline.symbols, site.target.name);
  if (!symbol || symbol.start <= site.start) return false;
  return (
    (site.atLoad && !rules.isHoisted(symbol, document.text)) ||
    rules.isHiddenAbove?.(symbol, document.text, site.start) === true
  );
}

async function callBreachOf(old: UseAt, fresh: UseAt, rules: ContractRules): Promise<string | undefined> {
  const [was, now] = [old.site.call, fresh.site.call];
  if (!was || !now || JSON.stringify(was.signatures) === JSON.stringify(now.signatures)) return undefined;
  const fitted = was.signatures.filter((signature) => !misfitOf(was.arguments, signature));
  const kindOf = await kindsIn(fresh.uses.view, [...fitted, ...now.signatures]);
  const scope = { rules, kindOf, isRetyped: (await originsOf(old)) !== (await originsOf(fresh)) };
  const bindsResults = rules.bindsResults?.(leadOf(fresh.site, fresh.uses.document));
  const problems = fitted.flatMap((before) =>
    now.signatures.map(
      (after) =>
        misfitOf(now.arguments, after) ??
        mismatchOf(now.arguments, before, after, scope) ??
        (bindsResults ? resultChangeOf(before, after, scope) : undefined),
    ),
  );
  return problems.includes(undefined) ? undefined : problems[0];
}

/** What the types of a call's arguments follow from: the caller's lines that name them, and what those lines use. */
async function originsOf({ site, uses }: UseAt): Promise<string> {
  const { text, outline } = uses.document;
  const wordsOf = (code: string): string[] => code.match(/[\p{L}_$][\p{L}\p{N}_$]*/gu) ?? [];
  const names = new Set(wordsOf(/^[^)]*/.exec(text.slice(site.end))?.[0] ?? ""));
  const { startLine = 1 } = symbolNamed(outline.symbols, site.from.name) ?? {};
  const lines = linesOf(text).map((line) => (wordsOf(line).some((word) => names.has(word)) ? line.trim() : ""));
  const sources = uses.sites.filter(
    (each) =>
      each.from.name === site.from.name && each.text !== site.text && (lines[each.line - 1] || names.has(each.text)),
  );
  const targets = await uses.view.symbolsAt(sources.flatMap(({ target }) => target ?? []));
  const signatures = targets.map(({ signatureHash }) => signatureHash).sort();
  return [...lines.slice(startLine - 1, site.line).filter(Boolean), ...signatures].join("\n");
}

/** A method that a class must now have, when it has no other parent to get it from. */
async function unimplementedOf(old: UseAt, fresh: UseAt): Promise<string | undefined> {
  const { site, uses } = fresh;
  if ((site.kind !== "implements" && site.kind !== "extends") || !site.target) return undefined;
  const implementer = symbolNamed(uses.document.outline.symbols, site.from.name);
  const inherits = uses.sites.some(
    (each) => each !== site && each.kind === "extends" && each.from.name === site.from.name,
  );
  // A block that implements an interface for a type declared elsewhere is a namespace.
  if ((implementer?.kind !== "Class" && implementer?.kind !== "Namespace") || inherits) return undefined;
  const code = uses.document.text.slice(implementer.codeStart, implementer.end);
  const words = new Set(code.match(/[\p{L}\p{N}_$]+/gu));
  if (words.has("abstract")) return undefined;
  const known = await requiredMethodsOf(old);
  const lacking = (await requiredMethodsOf(fresh)).find((name) => !known.includes(name) && !words.has(name));
  return lacking && `now requires the method ${lacking}`;
}

async function requiredMethodsOf({ site: { target }, uses }: UseAt): Promise<string[]> {
  const document = target && (await uses.view.document(target.path));
  if (!document) return [];
  const { symbols } = document.outline;
  return symbols
    .filter(({ parent, kind, body }) => symbols[parent]?.qualifiedName === target.name && kind === "Method" && !body)
    .filter(({ nameStart, name }) => document.text[nameStart + name.length] !== "?")
    .map(({ qualifiedName }) => leafOf(qualifiedName));
}
