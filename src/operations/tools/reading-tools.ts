import * as z from "zod";
import { groupBy } from "../../model/collections.ts";
import { CosmError } from "../../model/errors.ts";
import { brief, plural } from "../../model/text.ts";
import type { Linked } from "../../universe/links/index.ts";
import { countInput } from "../common.ts";
import * as finding from "../finding.ts";
import * as leases from "../leases.ts";
import * as reading from "../reading.ts";
import { status as statusOperation } from "../status.ts";
import { defineTool, perform, type Reply, type Seat, type Tool } from "./tool.ts";
import { byFile, changeText, leaseText, listed, overlapText } from "./words.ts";

const DEPENDANTS_PER_PAGE = 100;
const offsetInput = z.number().int().min(0).optional().describe("Results to skip");

const nextPage = (next: number, total: number): string | false =>
  next < total && `${total - next} more: ask again with offset ${next}.`;

const search = defineTool({
  name: "search",
  description: `${finding.search.description} Gives their addresses.`,
  effect: "reads",
  input: z.object({
    query: finding.search.input.shape.query,
    path: z.string().optional().describe("A file or folder to keep to"),
    offset: offsetInput,
  }),
  facts: { total: z.number() },
  run: async ({ path, ...input }, seat) => {
    const paths = path ? [path] : [];
    const { results, total, offset, warnings } = await perform(finding.search, { ...input, paths, limit: 15 }, seat);
    return {
      lines: [
        total === 0 && "Nothing matches. Only source files are searched; try fewer or other words.",
        ...results.map(({ address, line, text }) => `${address} ${line}: ${text}`),
        nextPage(offset + results.length, total),
        ...(warnings ?? []).map(({ message }) => message),
      ],
      facts: { total },
    };
  },
});

async function outlineOfFile(path: string, seat: Seat): Promise<Reply<Record<string, never>>> {
  const answer = await perform(reading.outline, { path }, seat);
  return {
    lines: [
      `${answer.path}: ${plural(answer.symbols.length, "symbol")}${answer.unparsed ? `; ${answer.unparsed}` : ""}`,
      ...answer.symbols.map((one) => `${one.start_line}-${one.end_line} ${one.kind} ${one.qualified_name}`),
      ...answer.errors.slice(0, 5).map(({ line, message }) => `Syntax error at line ${line}: ${message}`),
    ],
    facts: {},
  };
}

const outline = defineTool({
  name: "outline",
  description: "List a file's symbols with their lines, or the most used symbols of a folder or the whole repository.",
  effect: "reads",
  input: z.object({ path: z.string().optional().describe("A file or folder; the repository by default") }),
  facts: {},
  run: async ({ path }, seat) => {
    const map = async (paths: string[]): ReturnType<typeof outlineOfFile> => ({
      lines: [(await perform(finding.map, { paths }, seat)).text],
      facts: {},
    });
    if (!path || path === ".") return map([]);
    return outlineOfFile(path, seat).catch((error) => {
      if (!(error instanceof CosmError) || !["not_found", "invalid"].includes(error.code)) throw error;
      return map([path]).catch(() => Promise.reject(error));
    });
  },
});

const show = defineTool({
  name: "show",
  description: reading.show.description,
  effect: "reads",
  input: reading.show.input.pick({ symbol: true }),
  facts: { version: z.string() },
  run: async (input, seat) => {
    const { address, start_line, end_line, version, source } = await perform(reading.show, input, seat);
    return {
      lines: [`${address} lines ${start_line}-${end_line} version ${version}`, source],
      facts: { version },
      used: [address],
    };
  },
});

const context = defineTool({
  name: "context",
  description: `${reading.context.description} Far fewer tokens than its files.`,
  effect: "reads",
  input: reading.context.input,
  facts: { tokens: z.number() },
  run: async (input, seat) => {
    const { text, tokens } = await perform(reading.context, input, seat);
    return { lines: [text], facts: { tokens }, used: [input.symbol] };
  },
});

const dependantText = ({ kind, qualified_name, start_line, confidence }: Omit<Linked, "universe">): string =>
  `${kind === "File" ? "(top level)" : qualified_name}:${start_line}${confidence === "likely" ? " (likely)" : ""}`;

const impact = defineTool({
  name: "impact",
  description:
    "List what could break if a symbol or file changes, and who holds leases there. Ask before you change it.",
  effect: "reads",
  input: z.object({
    symbol: z.string().min(1).optional().describe("A symbol or file; by default, the unrecorded changes"),
    depth: countInput.optional().describe("Steps out; 2 by default"),
    offset: offsetInput,
  }),
  facts: { total: z.number() },
  run: async (input, seat) => {
    const answer = await perform(reading.impact, { ...input, limit: DEPENDANTS_PER_PAGE }, seat);
    const { page, unresolved } = answer;
    const subjects = [...answer.symbols.map(({ address }) => address), ...answer.files, ...answer.removed];
    if (subjects.length === 0) return { lines: ["Nothing has changed on disk. Name a symbol."], facts: { total: 0 } };
    const steps = [...groupBy(answer.impact, ({ depth }) => depth)].flatMap(([depth, level]) => [
      depth === 1 ? "Direct:" : `${depth} steps out:`,
      ...byFile(level, dependantText),
    ]);
    return {
      lines: [
        `${answer.symbol?.address ?? input.symbol ?? "The unrecorded changes"}: ${plural(page.total, "dependant")}`,
        ...steps,
        nextPage(page.offset + answer.impact.length, page.total),
        ...[...groupBy(answer.linked ?? [], ({ universe }) => universe)].flatMap(([universe, users]) =>
          listed(`In the linked universe ${universe}:`, byFile(users, dependantText)),
        ),
        ...listed(
          "Leases:",
          answer.leases.map((lease) => leaseText(lease, seat.agent)),
        ),
        ...listed(
          `${plural(unresolved.total, "use")} of the name could not be resolved, and may depend on it too:`,
          unresolved.uses.slice(0, 15).map(({ path, line, text }) => `${path}:${line}: ${text}`),
        ),
        ...listed(
          "Not fully parsed, so something may be missing:",
          answer.unparsed.map(({ path }) => path),
        ),
      ],
      facts: { total: page.total },
      used: subjects,
    };
  },
});

async function workspaceLines(seat: Seat): Promise<Reply<{ revision: string }>> {
  if (!seat.workspace) {
    const { name, trunk } = await seat.universe.info();
    const revision = await seat.universe.revisionOf({ revision: trunk });
    return { lines: [`You are ${seat.agent} in ${name}, on ${trunk} at ${brief(revision)}.`], facts: { revision } };
  }
  const answer = await perform(statusOperation, {}, seat);
  const { universe, branch, revision, ahead, behind, changes } = answer;
  return {
    lines: [
      `You are ${seat.agent} in ${universe}, on ${branch} at ${brief(revision)}.`,
      `The files are ${answer.state}${answer.state === "verified" ? "" : ", not verified (shell: cosm verify)"}.`,
      ...(answer.flags ?? []).map(({ message }) => `Flagged: ${message}`),
      ahead > 0 && `${plural(ahead, "revision")} to land (shell: cosm land).`,
      (behind > 0 || Boolean(answer.git?.incoming)) && "Others have landed work (shell: cosm sync).",
      answer.syncing && "A sync is under way (shell: cosm resolve, then cosm sync).",
      changes.length === 0 && "No unrecorded changes.",
      ...listed("Unrecorded changes:", changes.map(changeText)),
      ...listed(
        "Conflicts:",
        answer.conflicts.map(({ address, reason }) => `${address}: ${reason}`),
      ),
      ...listed(
        "Files held back on an older revision (shell: cosm sync):",
        answer.held_back.map(({ path, reason }) => `${path}: ${reason}`),
      ),
      ...listed("Others' work on the same code:", answer.overlaps.map(overlapText)),
    ],
    facts: { revision },
  };
}

const status = defineTool({
  name: "status",
  description: "Your name and branch, the unrecorded changes by symbol, and who holds what.",
  effect: "reads",
  input: z.object({}),
  facts: { revision: z.string() },
  run: async (_input, seat) => {
    const { lines, facts } = await workspaceLines(seat);
    const held = (await perform(leases.list, {}, seat)).leases.map((lease) => leaseText(lease, seat.agent));
    return { lines: [...lines, ...(held.length > 0 ? listed("Leases:", held) : ["No leases are held."])], facts };
  },
});

export const readingTools: readonly Tool[] = [search, outline, show, context, impact, status];
