// Where code reads a variable of the environment, and whether it copes when that is not set.
import { withLineFeeds } from "../../parsing/lines.ts";
import type { LayerFacts } from "../form.ts";
import { callAt, chainStart, isGroup, isMark, itemsOf, literalOf, receiverOf } from "./phrases.ts";
import type { Source } from "./source.ts";
import type { Token } from "./tokens.ts";

const VARIABLE = /^[A-Za-z_][A-Za-z0-9_]*$/;
const CAPITALS = /^[A-Z][A-Z0-9_]+$/;
const TABLE = /^(?:env|environ|ENV|\$_ENV)$/;
const READS = /^(?:[gG]etenv|LookupEnv|GetEnvironmentVariable)$/;
const SETS = /^(?:[sS]et_?env|putenv|set_var|SetEnvironmentVariable|setdefault|stubEnv)$/i;
const COPES = /^(?:\|\||\?\?|\?|\?\.|&&|[=!]==?|or|and|if|else|is|in)$/;
const TESTS = /^(?:!|if|elif|not|and|typeof|&&|[=!]==?|unless|switch)$/;
const WHEN_SET = /^[^\n{]*(?:!==? *(?:""|null|undefined)|is not None)/;
const GIVES_UP = /\b(?:[fF]atal\w*|panic|throw|raise|[eE]xit|Errorf|errors\.New|abort)\b/;

interface Access {
  variable: string;
  /** The first and last tokens of the whole read. */
  first: Token;
  last: Token;
  mode?: "optional" | "set";
}

export function readEnvironment(source: Source, facts: LayerFacts): void {
  for (const token of source.tokens) {
    for (const access of token.kind === "word" ? accessesAt(token) : []) {
      const { variable, first, last, mode } = access;
      const use = { ...source.positionOf(first.start), variable };
      if (mode === "set" || isMark(last.next, "=")) facts.uses.push({ ...use, type: "env-write" });
      else facts.uses.push({ ...use, type: "env", isOptional: mode === "optional" || copes(source, access) });
    }
  }
}

function isTable(token: Token | undefined): boolean {
  if (!token || !TABLE.test(token.text)) return false;
  return token.text !== "env" || /^(?:process|meta|Bun|Deno)$/.test(receiverOf(token)?.text ?? "");
}

function accessesAt(word: Token): Access[] {
  const { next } = word;
  if (isTable(word)) return tableAccesses(word);
  const isOfTable = /^(?:get|fetch|pop)$/.test(word.text) && isTable(receiverOf(word));
  const isOfModule = /^var(?:_os)?$/.test(word.text) && receiverOf(word)?.text === "env";
  const isKnown = isOfTable || isOfModule || READS.test(word.text);
  if (!isKnown && !/^env$|^env[A-Z_]|Env(?![a-z])|[a-z_]env(?![a-z])/.test(word.text)) return [];
  const call = callAt(isMark(next, "!") ? next?.next : next);
  const variable = literalOf(call?.args[0]);
  if (!call || !variable || !(isKnown ? VARIABLE : CAPITALS).test(variable) || /^unset|^del/i.test(word.text))
    return [];
  const hasDefault = call.args.length > 1 || /^(?:Lookup|option)|_os$/.test(word.text) || isGroup(call.group.next, "{");
  const mode = SETS.test(word.text) ? "set" : hasDefault ? "optional" : undefined;
  return [{ variable, first: chainStart(word), last: call.group, mode }];
}

function tableAccesses(table: Token): Access[] {
  const { next } = table;
  const first = chainStart(table);
  const last = isMark(next, ".", "?.") ? next?.next : next;
  const isProperty = last !== next && table.text === "env" && !isGroup(last?.next, "(");
  const variable = isGroup(last, "[") ? literalOf(last.items) : isProperty ? last?.text : undefined;
  if (last && variable && VARIABLE.test(variable)) return [{ variable, first, last }];
  const pattern = isMark(first.previous, "=") && last === next ? first.previous?.previous : undefined;
  if (!isGroup(pattern, "{")) return [];
  return itemsOf(pattern).flatMap((item): Access[] => {
    const [name] = item;
    const mode = item.some((token) => isMark(token, "=")) ? "optional" : undefined;
    return name?.kind === "word" ? [{ variable: name.text, first: name, last: item.at(-1) ?? name, mode }] : [];
  });
}

/** Whether there is a default beside the read, or a test of its value that does not end the program. */
function copes(source: Source, { first, last }: Access): boolean {
  const givesUpAfter = (offset: number): boolean => {
    const [code = ""] = withLineFeeds(source.text.slice(offset, offset + 400))
      .slice(0, 160)
      .split(/\}|\n\s*\n/);
    return GIVES_UP.test(code) && !WHEN_SET.test(code);
  };
  let [from, to] = [first, last];
  for (let steps = 0; steps < 3; steps++) {
    const chained = isMark(to.next, ".") ? (to.next?.next?.text ?? "") : "";
    if (/^(?:unwrap_or|ok$|is_|presence|present|nil|map)/.test(chained)) return true;
    if (isMark(to.next, ";") && from.previous?.previous?.previous?.text === "if") return !givesUpAfter(to.end);
    if (COPES.test(to.next?.text ?? "") || TESTS.test(from.previous?.text ?? "")) return !givesUpAfter(to.end);
    const around = from.parent;
    if (!isGroup(around, "(")) break;
    const callee = around.previous?.text ?? "";
    if (/^(?:if|Or|Boolean|bool|ofNullable|ParseBool)$/.test(callee)) return !givesUpAfter(to.end);
    if (around.items[0] !== from || to.next) break;
    [from, to] = [chainStart(around), around];
  }
  const holder = isMark(from.previous, "=", ":=") ? from.previous?.previous?.text : undefined;
  if (!holder || !VARIABLE.test(holder)) return false;
  const tested = new RegExp(`\\bif\\b[^\\r\\n{]{0,40}\\b${holder}\\b|\\b${holder} *(?:\\|\\||\\?|or\\b|[=!]=)`);
  const test = tested.exec(source.text.slice(to.end, to.end + 2000));
  return test !== null && !givesUpAfter(to.end + test.index);
}
