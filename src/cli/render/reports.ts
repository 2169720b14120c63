import { groupBy } from "../../model/collections.ts";
import { numberText, plural, someOf } from "../../model/text.ts";
import type {
  AffectedTestsAnswer,
  AnalysisAnswer,
  PlanAnswer,
  ScanAnswer,
  Skipped,
} from "../../universe/exploring/answers.ts";
import { colours, columns } from "../terminal.ts";
import { closingLines, doubt, NO_CHANGES, pageLines, section, subjectText, unresolvedRows } from "./answers.ts";
import { leaseLines } from "./code.ts";

const MOST_IN_CYCLE = 25;
const indented = (rows: readonly string[][]): string[] => columns(rows, "  ");
const shortName = (address: string): string => address.slice(address.indexOf("#") + 1);

export function affectedTestsLines(answer: AffectedTestsAnswer): string[] {
  const { tests, test_files: files, commands, not_followed: opaque, page } = answer;
  const subject = subjectText(answer);
  if (!subject) return [NO_CHANGES];
  const why = ({ depth, via = "" }: (typeof tests)[number]): string =>
    depth === 0 ? "itself" : `${depth === 1 ? "uses" : `${depth} steps, through`} ${shortName(via)}`;
  return [
    `${subject}: ${page.total > 0 ? `${plural(page.total, "test")} in ${plural(files.length, "file")}` : "no tests found"}`,
    ...[...groupBy(tests, ({ path }) => path)].flatMap(([path, own]) =>
      section(path, indented(own.map((test) => [test.qualified_name, colours.dim(why(test)), doubt(test.confidence)]))),
    ),
    ...section("Run them", page.offset > 0 ? [] : commands.map((command) => `  ${command}`)),
    ...(opaque.length > 0 ? [colours.yellow(`Not in the graph, so any test may read it: ${someOf(opaque)}`)] : []),
    ...closingLines(answer, "; --unresolved follows them too"),
  ];
}

/** For a shell. What may be missing is a comment, and has only counts, since a name could end the comment. */
export function scriptLines({ commands, unresolved, unparsed, not_followed: opaque }: AffectedTestsAnswer): string[] {
  const files = unparsed.length + opaque.length;
  const caveat = `# May miss tests: ${plural(unresolved.total, "unresolved use")}, ${plural(files, "file")} not in the graph`;
  return unresolved.total + files > 0 ? [caveat, ...commands] : commands;
}

export function analysisLines(answer: AnalysisAnswer): string[] {
  const { path, language, unparsed, errors, symbols, totals, page } = answer;
  if (unparsed) return [`${path} has no symbols: ${unparsed}.`];
  const list = (title: string, total: number, lines: string[]): string[] =>
    total === 0 ? [colours.dim(`${title}: none`)] : section(`${title} (${numberText(total)})`, lines);
  const neighbours = (files: AnalysisAnswer["uses"]): string[] =>
    indented(files.map((file) => [file.path, colours.dim(someOf(file.symbols, 6))]));
  const symbolRows = symbols.map((symbol) => [
    colours.dim(`${symbol.start_line}-${symbol.end_line}`),
    colours.cyan(symbol.kind),
    symbol.qualified_name,
    colours.dim(
      (symbol.users > 0 ? plural(symbol.users, "user") : "") +
        (symbol.outside_users > 0 ? `, ${numberText(symbol.outside_users)} in other files` : ""),
    ),
  ]);
  const testRows = answer.tests.map(({ path: file, cases, depth }) => [
    file,
    colours.dim(plural(cases, "test") + (depth > 1 ? `, the nearest ${depth} steps away` : "")),
  ]);
  return [
    `${path} (${language})`,
    ...section("Syntax errors", indented(errors.slice(0, 10).map(({ line, message }) => [`${path}:${line}`, message]))),
    ...list("Symbols", totals.symbols, indented(symbolRows)),
    ...list("Uses", totals.uses, neighbours(answer.uses)),
    ...list("Used by", totals.used_by, neighbours(answer.used_by)),
    ...list("Test files", totals.tests, indented(testRows)),
    ...list("Unresolved uses", totals.unresolved, unresolvedRows(answer.unresolved)),
    ...pageLines(page),
  ];
}

function stepRows({ step, cycle, after, symbols }: PlanAnswer["steps"][number]): string[][] {
  const number = `${step}.`;
  const order = colours.dim(after.length > 0 ? `after ${someOf(after.map(String))}` : "");
  const rows = symbols.slice(0, MOST_IN_CYCLE).map(({ address, depth, test, confidence }) => {
    const role = depth === 0 ? colours.green("change") : test ? colours.cyan("test") : "check";
    return cycle
      ? ["", role, `↻ ${address}`, "", doubt(confidence)]
      : [number, role, address, order, doubt(confidence)];
  });
  if (!cycle) return rows;
  const more = symbols.length - rows.length;
  return [
    [number, colours.yellow("cycle"), `${numberText(symbols.length)} symbols that depend on each other`, order],
    ...rows,
    ...(more > 0 ? [["", "", colours.dim(`↻ and ${numberText(more)} more`)]] : []),
  ];
}

export function planLines(answer: PlanAnswer): string[] {
  const { task, steps, cycles, leases, page } = answer;
  const subject = subjectText(answer);
  if (!subject) return [NO_CHANGES];
  return [
    ...(task === undefined ? [] : [colours.dim(`Starting from the best matches for "${task}"`)]),
    `${subject}: ${plural(page.total, "step")}${cycles > 0 ? `, ${plural(cycles, "cycle")}` : ""}`,
    ...[...groupBy(steps, ({ wave }) => wave)].flatMap(([wave, own]) =>
      section(`Wave ${wave}`, indented(own.flatMap(stepRows))),
    ),
    ...section("Leases", leaseLines(leases, "  ")),
    ...pageLines(page),
  ];
}

const REASONS: Record<Skipped["reason"], string> = {
  syntax_errors: "With syntax errors",
  too_large: "Too large to parse",
  not_utf8: "Not UTF-8",
  parser_failed: "The parser failed",
  nested_repository: "Nested repositories",
  special: "Not ordinary files",
  link: "Symbolic links",
  ignored: "Ignored",
  no_parser: "No parser",
};
/** The reasons whose heading does not say it all. */
const DETAILED: readonly Skipped["reason"][] = ["syntax_errors", "too_large", "special"];

export function scanLines({ rebuilt, files, languages, symbols, edges, skipped, ...rest }: ScanAnswer): string[] {
  const parsed = languages.reduce((sum, language) => sum + language.files, rest.manifests);
  const byReason = groupBy(skipped, ({ reason }): string => reason);
  return [
    `${rebuilt ? "Rebuilt the index of" : "Indexed"} ${numberText(parsed)} of ${plural(files, "file")}: ${plural(symbols, "symbol")}, ${plural(edges, "edge")}`,
    ...indented([
      ...languages.map((one) => [one.language, plural(one.files, "file"), plural(one.symbols, "symbol")]),
      ...(rest.manifests > 0 ? [["Manifests", plural(rest.manifests, "file")]] : []),
    ]),
    ...Object.entries(REASONS).flatMap(([reason, title]) => {
      const total = rest.skipped_totals[reason];
      const rows = (byReason.get(reason) ?? []).map((one) => [
        one.path,
        DETAILED.includes(one.reason) ? colours.dim(one.detail) : "",
      ]);
      return total ? [colours.bold(`${title} (${numberText(total)})`), ...indented(rows)] : [];
    }),
    ...pageLines(rest.page),
  ];
}
