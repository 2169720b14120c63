import { groupBy } from "../../model/collections.ts";
import type { Impacted, Lease } from "../../model/shapes.ts";
import { brief, plural } from "../../model/text.ts";
import type { ReachAnswer } from "../../universe/exploring/answers.ts";
import type { Linked } from "../../universe/links/index.ts";
import type { ImpactAnswer, OutlineAnswer } from "../../universe/universe.ts";
import { colours, columns } from "../terminal.ts";
import { closingLines, doubt, NO_CHANGES, section, subjectText } from "./answers.ts";
import { firstLine } from "./changes.ts";

const MOST_CALLERS = 40;

export function outlineLines({ path, symbols, unparsed }: OutlineAnswer): string[] {
  if (symbols.length === 0) return [`${path} has no symbols${unparsed ? `: ${unparsed}` : ""}.`];
  return columns(
    symbols.map((symbol) => [
      colours.dim(`${symbol.start_line}-${symbol.end_line}`),
      colours.cyan(symbol.kind),
      symbol.qualified_name,
    ]),
  );
}

export function leaseLines(leases: readonly Lease[], indent = ""): string[] {
  const left = ({ expires_at }: Lease): string =>
    `${Math.max(0, Math.round((Date.parse(expires_at) - Date.now()) / 1000))} s left`;
  return columns(
    leases.map((lease) => [
      lease.address,
      colours.bold(lease.agent_id),
      colours.dim(left(lease)),
      firstLine(lease.intent),
    ]),
    indent,
  );
}

function linkedLines(users: readonly Linked[]): string[] {
  const rows = users
    .slice(0, MOST_CALLERS)
    .map(({ address, depth, confidence }) => [
      address,
      colours.dim(depth === 1 ? "direct" : `${depth} steps out`),
      doubt(confidence),
    ]);
  const more = users.length - rows.length;
  return [...columns(rows, "  "), ...(more > 0 ? [colours.dim(`  and ${more} more; --json lists them all`)] : [])];
}

export function impactLines(answer: ReachAnswer, isOfAuthor: boolean): string[] {
  const { impact, modules, leases, page } = answer;
  const subject = isOfAuthor ? plural(answer.symbols.length, "changed symbol") : subjectText(answer);
  if (subject === undefined) return [NO_CHANGES];
  const row = ({ address, kind, start_line, confidence }: Impacted): string[] => [
    address,
    colours.dim(`${kind === "File" ? "top level" : kind}, line ${start_line}`),
    doubt(confidence),
  ];
  const steps = [...groupBy(impact, ({ depth }) => depth)].flatMap(([depth, level]) => [
    colours.bold(depth === 1 ? "Direct" : `${depth} steps out`),
    ...columns(level.map(row), "  "),
  ]);
  const heading =
    page.total > 0
      ? `${subject}: ${plural(page.total, "dependant")} in ${plural(modules, "module")}`
      : `${subject}: no dependants found${answer.linked?.length ? " in this universe" : ""}`;
  return [
    heading,
    ...steps,
    ...[...groupBy(answer.linked ?? [], ({ universe }) => universe)].flatMap(([universe, users]) =>
      section(`In ${universe}`, linkedLines(users)),
    ),
    ...section("Leases", leaseLines(leases, "  ")),
    ...closingLines(answer, ", and may be missing above"),
  ];
}

export function inspectLines(
  { universe, revision, symbol, leases, impact, modules, tokens, linked = [] }: ImpactAnswer,
  depth: unknown = Math.max(2, impact.at(-1)?.depth ?? 0),
): string[] {
  const label = (text: string): string => colours.bold(`${text}:`);
  const isOnSymbol = ({ address }: Lease): boolean =>
    address === symbol.path ||
    `${symbol.address}.`.startsWith(`${address}.`) ||
    address.startsWith(`${symbol.address}.`);
  const holder = leases.find(isOnSymbol);
  const state = holder
    ? colours.red(`LOCKED by ${holder.agent_id} until ${holder.expires_at}`)
    : colours.green("AVAILABLE");
  const callers = impact.filter((one) => one.depth === 1).map(({ qualified_name }) => qualified_name);
  const listed =
    callers.length > MOST_CALLERS
      ? [...callers.slice(0, MOST_CALLERS), `and ${callers.length - MOST_CALLERS} more`]
      : callers;
  const saved = tokens?.saved_percent ?? 0;
  return [
    `${label("UNIVERSE")} ${universe} (rev: ${brief(revision)})`,
    `${label("LOCK STATUS")} ${state} (${plural(leases.length, "active agent lease")})`,
    `${label("SYMBOL")} ${symbol.qualified_name} (kind: ${symbol.kind}, lang: ${symbol.language})`,
    `${label("DIRECT CALLERS (depth=1)")} [${listed.join(", ")}]`,
    `${label(`TRANSITIVE IMPACT (depth=${depth})`)} ${impact.length} symbols across ${plural(modules, "module")} · Token savings vs full-file read: ${saved.toFixed(1)}%`,
    ...[...groupBy(linked, (one) => one.universe)].map(
      ([name, users]) => `${label(`LINKED IMPACT (${name})`)} ${plural(users.length, "symbol")}`,
    ),
    ...(saved < 0
      ? ["The saving is negative: these files are so small that reading them whole costs fewer tokens."]
      : []),
  ];
}
