// The parts that the wire table's inputs are made of. Only the server loads this.
import * as z from "zod";
import { SYMBOL_KINDS } from "../model/code.ts";
import type { Entry } from "../model/files.ts";
import { gateRunSchema as gateRun } from "../model/gates.ts";
import { moleculeEventSchema, moveSchema } from "../model/molecules/shapes.ts";
import { MOLECULE_STATES } from "../model/molecules/states.ts";
import type { Paging } from "../model/paging.ts";
import { DEFAULT_SETTINGS, type Settings } from "../model/settings.ts";
import { lineageSchema as lineage } from "../model/shapes.ts";
import type { TreeEdit } from "../store/trees.ts";
import { scanSchema } from "../universe/exploring/answers.ts";
import type { SubjectRequest } from "../universe/exploring/subjects.ts";
import type {
  Action,
  Edit,
  FollowAction,
  GitHead,
  Query,
  RevisionFilter,
  Standpoint,
  UnrecordedFile,
  WriteOptions,
} from "../universe/requests.ts";
import type { Parcel } from "../universe/transfer/revisions.ts";
import type { Acting } from "../universe/universe.ts";

export { gateRun, lineage, z };

/** A schema for every field. One that had none would be dropped without a word, so leaving it out is a type error. */
export type Fields<Shape> = { [Key in keyof Required<Shape>]: z.ZodType<Shape[Key]> };

export function object<Shape>(fields: Fields<Shape>): z.ZodType<Shape> {
  return z.object(fields as z.ZodRawShape) as unknown as z.ZodType<Shape>;
}

/** Source, and what is searched for. */
export const text = z.string();
/** What may be looked up or stored as it is: PostgreSQL takes no NUL. */
export const word = z.string().refine((value) => !value.includes("\0"), "must not hold a NUL");
export const words = z.array(word);
export const maybeWord = word.optional();
export const flag = z.boolean().optional();
export const count = z.number().int().nonnegative();
/** `Infinity` is no limit. */
export const limit = z.union([count, z.literal(Number.POSITIVE_INFINITY)]);
export const maybeLimit = limit.optional();
export const seconds = z.number().positive();
export const bytes = z.custom<Uint8Array>((value) => value instanceof Uint8Array, "must be bytes");
export const hash = z.string().regex(/^[0-9a-f]{64}$/);
export const gitHash = z.string().regex(/^[0-9a-f]{40}([0-9a-f]{24})?$/);
export const format = z.enum(["sha1", "sha256"]);
export const requestId = word.min(1).max(200);
export const agent = z.string().regex(/^\P{Cc}{1,200}$/u);
export const modelName = word.min(1).max(300);
/** pgvector takes no more dimensions. */
export const vector = z.array(z.number()).min(1).max(16_000);
export const memoryKind = z.enum(["fact", "failure"]);
export const moleculeStates = z.array(z.enum(MOLECULE_STATES));
/** Checked, and left as it is: parsing drops fields that it does not know, which would change an event's hash. */
const untouched = <Shape>(schema: z.ZodType<Shape>): z.ZodType<Shape> =>
  z.custom<Shape>((value) => schema.safeParse(value).success, "is not an event that this server knows");
export const moves = z.array(untouched(moveSchema)).min(1).max(1000);
export const moleculeEvents = z.array(untouched(moleculeEventSchema)).min(1);
export const kinds = z.array(z.enum(SYMBOL_KINDS));
export const skipped = scanSchema.shape.skipped;

// A submodule's hash is git's.
const entry = object<Entry>({ kind: z.enum(["file", "executable", "link", "submodule"]), hash: gitHash }).optional();
const unrecorded = object<UnrecordedFile>({ path: word.max(4096), base: entry, entry, bytes: bytes.optional() });
const standpoint = object<Standpoint>({
  branch: maybeWord,
  revision: maybeWord,
  files: z.array(unrecorded).optional(),
  since: maybeWord,
});

export const query: Fields<Query> = { agent, at: standpoint.optional() };
export const acting: Fields<Acting> = { agent, requestId };
export const paging: Fields<Paging> = { limit: maybeLimit, offset: count.optional() };

export const filter = object<RevisionFilter>({
  by: maybeWord,
  model: maybeWord,
  run: maybeWord,
  trace: maybeWord,
  prompt: maybeWord,
  minTokens: z.number().optional(),
  minCost: z.number().optional(),
});

export const subjects: Fields<SubjectRequest> = {
  targets: words.optional(),
  from: maybeWord,
  filter: filter.optional(),
};

export const writeOptions = object<WriteOptions>({
  dryRun: flag,
  allowSyntaxErrors: flag,
  allowSecrets: flag,
  allowMarkers: flag,
  force: flag,
  revert: flag,
  release: flag,
}).optional();

const ofSymbol = { symbol: word, ifVersion: maybeWord };
const edit: z.ZodType<Edit> = z.discriminatedUnion("op", [
  z.object({ op: z.literal("edit"), ...ofSymbol, source: text }),
  z.object({ op: z.literal("body"), ...ofSymbol, source: text }),
  z.object({ op: z.literal("replace"), ...ofSymbol, old: text, new: text }),
  z.object({ op: z.literal("remove"), ...ofSymbol }),
  z.object({ op: z.literal("add"), path: word, source: text, before: maybeWord, after: maybeWord, into: maybeWord }),
  z.object({ op: z.enum(["add_import", "remove_import"]), path: word, spec: text }),
]);

type ActionFields<Type> = Fields<Omit<Extract<Action, { type: Type }>, "type">>;

const follow: Fields<Omit<FollowAction, "type">> = {
  ref: word.min(1),
  commit: hash,
  workspace: maybeWord,
  head: object<GitHead>({ ref: maybeWord, hash: gitHash.optional() }).optional(),
  visited: z.array(hash).optional(),
  isForward: flag,
  isGone: flag,
  isAbandoned: flag,
  seatsIndex: flag,
};

const actions: { [Type in Action["type"]]: ActionFields<Type> } = {
  follow,
  unshelve: { revision: word },
  edit: { edits: z.array(edit) },
  commit: { targets: words },
  rename: { symbol: word, name: word },
  move: { symbol: word, path: word },
  restore: { targets: words, from: maybeWord },
  undo: { revision: maybeWord, by: maybeWord, run: maybeWord },
  undo_operation: { id: count.optional() },
  sync: { from: word, resolved: words.optional() },
  land: { branch: maybeWord, exactly: maybeWord },
};

export const action = z.discriminatedUnion(
  "type",
  Object.entries(actions).map(([type, fields]) => z.object({ type: z.literal(type), ...fields })) as never,
) as z.ZodType<Action>;

function settingLike(value: unknown): z.ZodType {
  if (Array.isArray(value)) return words;
  if (typeof value === "number") return count.min(Math.min(value, 1));
  return typeof value === "boolean" ? z.boolean() : word;
}

export const settings = z.strictObject(
  Object.fromEntries(Object.entries(DEFAULT_SETTINGS).map(([key, value]) => [key, settingLike(value).exactOptional()])),
) as z.ZodType<Partial<Settings>>;

const treeEdits = z.array(z.tuple([word.max(4096), entry]).transform(([path, after]): TreeEdit => [path, after]));

export const parcel = object<Parcel>({
  hash,
  revision: object<Parcel["revision"]>({
    tree: hash,
    identities: hash,
    parents: z.array(hash).min(1),
    agent,
    intent: word,
    time: z.iso.datetime(),
    lineage: lineage.omit({ prompt: true }),
    operation: word,
    undoes: z.array(hash),
  }),
  edits: z.object({ tree: treeEdits, identities: treeEdits }),
  changes: z.array(
    object<Parcel["changes"][number]>({
      symbol_id: word,
      op: z.enum(["added", "removed", "modified", "renamed", "moved"]),
      path: word,
      name: word,
      old_path: word.nullable(),
      old_name: word.nullable(),
      old_version: word.nullable(),
      new_version: word.nullable(),
      refactored: count.max(1),
    }),
  ),
  prompt: maybeWord,
});
