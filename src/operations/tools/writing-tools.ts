import * as z from "zod";
import type { CodeSymbol } from "../../model/shapes.ts";
import { brief } from "../../model/text.ts";
import { intentInput, type Written } from "../common.ts";
import * as leases from "../leases.ts";
import * as writing from "../writing.ts";
import { defineTool, perform, type Reply, type Tool } from "./tool.ts";
import { capped, changeText, listed, overlapText } from "./words.ts";

/** Hosts give a call up after a minute. */
const LONGEST_WAIT_SECONDS = 45;
/** Short, since a server that is killed frees nothing. */
export const RENEWED_TTL_SECONDS = 30;

const symbolsInput = z.array(z.string().min(1)).describe("Symbols or file paths");
const addresses = { addresses: z.array(z.string()) };

/** `term` tells the model how long it lasts, which depends on whether anything renews it. */
const leaseTool = (ttl: number, term: string): Tool =>
  defineTool({
    name: "lease",
    description: `Claim symbols or files before you change them, so that no other agent does. All or none. ${term}`,
    effect: "leases",
    input: z.object({
      symbols: symbolsInput.min(1),
      intent: leases.acquire.input.shape.intent,
      wait: z
        .number()
        .min(0)
        .optional()
        .describe(`Seconds to queue if another holds one; at most ${LONGEST_WAIT_SECONDS}`),
    }),
    facts: addresses,
    run: async ({ wait = 0, ...input }, seat) => {
      const grant = await perform(leases.acquire, { ...input, ttl, wait: Math.min(wait, LONGEST_WAIT_SECONDS) }, seat);
      const held = grant.leases.map(({ address }) => address);
      return {
        lines: [`You hold ${held.join(", ")}.`, ...listed("Others' work nearby:", grant.overlaps.map(overlapText))],
        facts: { addresses: held },
        granted: grant.leases,
      };
    },
  });

export const renewedLeaseTool = leaseTool(RENEWED_TTL_SECONDS, "Kept while you work on them; release them when done.");
export const timedLeaseTool = leaseTool(300, "Lasts five minutes; lease again to extend it.");

const release = defineTool({
  name: "release",
  description: leases.release.description,
  effect: "leases",
  input: z.object({ symbols: symbolsInput.optional() }),
  facts: addresses,
  run: async (input, seat) => {
    const freed = (await perform(leases.release, input, seat)).leases.map(({ address }) => address);
    return {
      lines: [freed.length > 0 ? `Released ${freed.join(", ")}.` : "You held no such lease."],
      facts: { addresses: freed },
    };
  },
});

const recorded = { revision: z.string(), changed: z.boolean(), state: z.string() };

export function writtenReply({
  revision,
  changed,
  state = "applied",
  changes,
  warnings,
  symbols = [],
}: Omit<Written, "state"> & { state?: string; symbols?: CodeSymbol[] }): Reply<{
  revision: string;
  changed: boolean;
  state: string;
}> {
  const versions = new Map(symbols.map(({ address, version }) => [address, ` version ${version}`]));
  return {
    lines: [
      changed ? `Recorded ${brief(revision)}.` : "Nothing changed.",
      ...capped(changes.map((change) => changeText(change) + (versions.get(change.address ?? "") ?? ""))),
      ...capped(warnings.map(({ message }) => `Warning: ${message}`)),
    ],
    facts: { revision, changed, state },
    used: changes.map(({ address, path }) => address ?? path),
  };
}

const { symbol, source, version } = writing.edit.input.shape;

const edit = defineTool({
  name: "edit",
  description:
    "Replace one symbol's whole text. Records a revision and writes the file. Refused if another agent holds it, or it has changed since you read it.",
  effect: "writes",
  input: z.object({ symbol, source: source.unwrap().describe(source.description ?? ""), intent: intentInput, version }),
  facts: recorded,
  run: async (input, seat) => writtenReply(await perform(writing.edit, { ...input, lineage: seat.lineage }, seat)),
});

// One flat shape, since some hosts refuse a schema with alternatives. The operation checks each kind of edit.
const anyEdit = z.looseObject({
  op: z.enum(["edit", "add", "remove", "add_import", "remove_import"]),
  symbol: z.string().optional().describe("For edit and remove"),
  source: z.string().optional().describe("For edit and add"),
  replace: z.string().optional().describe("For edit, instead of source: text that occurs once in the symbol"),
  with: z.string().optional().describe("What replace becomes"),
  path: z.string().optional().describe("For add and the imports; may be a new file"),
  after: z.string().optional().describe("For add: the symbol that it follows"),
  into: z.string().optional().describe("For add: the class that it goes in"),
  spec: z.string().optional().describe("The import statement"),
});

const apply = defineTool({
  name: "apply",
  description:
    "Make several changes as one revision, all or none: a signature with its callers, new or removed symbols, imports, or a small replacement in a long symbol.",
  effect: "writes",
  input: z.object({ edits: z.array(anyEdit).min(1), intent: intentInput }),
  facts: recorded,
  run: async (input, seat) => {
    const batch = { ...input, lineage: seat.lineage } as z.input<typeof writing.apply.input>;
    return writtenReply(await perform(writing.apply, batch, seat));
  },
});

const rename = defineTool({
  name: "rename",
  description: writing.rename.description,
  effect: "writes",
  input: writing.rename.input.pick({ symbol: true, name: true }),
  facts: recorded,
  run: async (input, seat) => writtenReply(await perform(writing.rename, { ...input, lineage: seat.lineage }, seat)),
});

const commit = defineTool({
  name: "commit",
  description:
    "Record changes that you made to files by other means. Name yours in targets if other agents share this folder. This is not git commit.",
  effect: "writes",
  needsWorkspace: true,
  input: z.object({
    intent: intentInput,
    targets: z.array(z.string()).optional().describe("Symbols, files or folders; all changes by default"),
  }),
  facts: recorded,
  run: async (input, seat) => writtenReply(await perform(writing.commit, { ...input, lineage: seat.lineage }, seat)),
});

export const writingTools: readonly Tool[] = [release, edit, apply, rename, commit];
