import { plural } from "../../model/text.ts";
import type { CalleesAnswer, CallersAnswer, PathAnswer, Use } from "../../universe/exploring/answers.ts";
import { colours } from "../terminal.ts";
import { closingLines, doubt, pageLines } from "./answers.ts";

function useLines({ address, kind, confidence, via, lines, sites }: Use): string[] {
  const notes = [kind !== "calls" && colours.cyan(kind), doubt(confidence), via && colours.dim(`through ${via}`)];
  const more = lines.length - sites.length;
  return [
    [address, ...notes].filter(Boolean).join("  "),
    ...sites.map(({ line, text }) => `  ${colours.dim(`${line}:`)} ${text}`),
    ...(more > 0 ? [colours.dim(`  and ${plural(more, "more line")}`)] : []),
  ];
}

function usesLines(
  answer: CallersAnswer | CalleesAnswer,
  uses: readonly Use[],
  noun: string,
  advice: string,
): string[] {
  const { symbol, page, type_uses: left } = answer;
  return [
    colours.bold(`${symbol.address}: ${page.total > 0 ? plural(page.total, noun) : `no ${noun}s found`}`),
    ...uses.flatMap(useLines),
    ...(left > 0 ? [colours.dim(`And ${plural(left, "use")} as a type or a base: --all`)] : []),
    ...closingLines(answer, advice),
  ];
}

export const callersLines = (answer: CallersAnswer): string[] =>
  usesLines(answer, answer.callers, "caller", ", and may be of it");

export const calleesLines = (answer: CalleesAnswer): string[] => usesLines(answer, answer.callees, "callee", "");

export function pathLines({ from, to, found, reversed, hops, page }: PathAnswer): string[] {
  if (!found && !reversed) return [`No chain of resolved uses leads from ${from} to ${to}, or back.`];
  return [
    ...(reversed ? [`No chain leads from ${from} to ${to}, but one leads back:`] : []),
    ...hops.slice(0, 1).map((hop) => colours.bold(hop.from)),
    ...hops.flatMap(({ address, kind, confidence, via, path, sites: [site] }) => [
      `  ${colours.dim(`${path}:${site?.line}:`)} ${site?.text}`,
      [colours.cyan(kind), colours.bold(address), doubt(confidence), via && colours.dim(`through ${via}`)]
        .filter(Boolean)
        .join(" "),
    ]),
    ...pageLines(page),
  ];
}
