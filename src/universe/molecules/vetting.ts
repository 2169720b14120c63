// What a move must be before the fold sees it: well formed, of a bounded size, and free of secrets.
import type * as z from "zod";
import { CosmError } from "../../model/errors.ts";
import { splitNeed } from "../../model/molecules/names.ts";
import {
  type MoleculeEvent,
  type Move,
  moleculeEventSchema,
  moveSchema,
  type Spec,
} from "../../model/molecules/shapes.ts";
import { numberText } from "../../model/text.ts";
import type { Secret } from "../write/secrets.ts";

/** Room for a checkpoint of some 20,000 files. */
const MOST_EVENT_BYTES = 4_000_000;
const MOST_EVIDENCE = 32_000;
/** A reason is in every list. */
const MOST_REASON = 8000;

function assertShape(schema: z.ZodType, value: unknown): void {
  const issue = schema.safeParse(value).error?.issues[0];
  if (issue) {
    const message = `An event of a molecule is malformed: ${issue.path.join(".")}: ${issue.message}`;
    throw new CosmError("invalid", message, "If a newer cosm wrote it, upgrade this one, and the server.");
  }
}

function assertSize(move: Move): void {
  if (Buffer.byteLength(JSON.stringify(move)) <= MOST_EVENT_BYTES) return;
  const message = `The event ${move.event} is over the limit of ${numberText(MOST_EVENT_BYTES)} bytes`;
  throw new CosmError("too_large", message, "Keep long texts in files, and generated files in .gitignore.");
}

async function secretsIn(text: string): Promise<Secret[]> {
  return text === "" ? [] : (await import("../write/secrets.ts")).newSecrets("event", "", text);
}

const textsIn = (value: unknown): string[] =>
  typeof value === "string" ? [value] : Object.values(value ?? {}).flatMap(textsIn);

/** Some secrets are known only by the name that they are given to. */
const assignments = (record: Record<string, string> = {}): string[] =>
  Object.entries(record).map(([name, value]) => `${name}=${value}`);

/** What a person wrote for a worker to follow. */
function instructionsOf(move: Move): string[] {
  if (move.event === "step_added") return [...textsIn(move.step), ...assignments(move.step.env)];
  if (move.event !== "nucleated") return [];
  const { spec } = move;
  return [...textsIn(spec), ...[spec.variables, ...spec.steps.map(({ env }) => env)].flatMap(assignments)];
}

async function refuseSecrets(move: Move, texts: string[]): Promise<void> {
  const [secret] = await secretsIn(texts.join("\n"));
  if (!secret) return;
  const hint = "Events are kept for good. Leave it out, and let the step read it from the worker's environment.";
  throw new CosmError("secret", `The event ${move.event} holds a secret (${secret.rule})`, hint);
}

/** Rewrites each text that a program may have printed. */
async function mapReports(move: Move, rewrite: (text: string, most: number) => Promise<string>): Promise<Move> {
  if ("reason" in move) return { ...move, reason: await rewrite(move.reason, MOST_REASON) };
  if (move.event !== "step_recorded") return move;
  const claims = [];
  for (const claim of move.claims) claims.push({ ...claim, text: await rewrite(claim.text, MOST_REASON) });
  return { ...move, claims, evidence: await rewrite(move.evidence, MOST_EVIDENCE) };
}

async function withoutSecrets(text: string): Promise<string> {
  const secrets = await secretsIn(text);
  if (secrets.length === 0) return text;
  const lines = text.split("\n");
  for (const { line, lastLine, rule } of secrets) lines.fill(`[withheld: ${rule}]`, line - 1, lastLine);
  return lines.join("\n");
}

/** The start says what ran, and the end how it went. */
const cut = (text: string, most: number): string =>
  text.length <= most
    ? text
    : `${text.slice(0, most / 2 - 4)}\n[…]\n${text.slice(4 - most / 2)}`.replace(/\p{Cs}/gu, "");

/** A server has replaced each universe's name by now, so one that is left has no server to resolve it. */
function assertNeeds({ needs }: Spec): void {
  const named = needs.find((need) => !/^(u[0-9a-f]{20})?$/.test(splitNeed(need).universe ?? ""));
  if (named === undefined) return;
  const hint = "Put both on one server, and link them: cosm push URL, then cosm link UNIVERSE";
  throw new CosmError("invalid", `${named} is in another universe, and this one is not on a topocosm`, hint);
}

export async function vetMove(given: Move, allowSecrets = false): Promise<Move> {
  assertShape(moveSchema, given);
  assertSize(given);
  if (given.event === "nucleated") assertNeeds(given.spec);
  if (!allowSecrets) await refuseSecrets(given, instructionsOf(given));
  // Through JSON, so that what is folded now is what will be read back.
  const move: Move = JSON.parse(JSON.stringify(given));
  return mapReports(move, async (text, most) => cut(allowSecrets ? text : await withoutSecrets(text), most));
}

/** An event that is already hashed can only be taken or refused. */
export async function vetEvent(event: MoleculeEvent, allowSecrets = false): Promise<void> {
  assertShape(moleculeEventSchema, event);
  assertSize(event);
  const texts = instructionsOf(event);
  await mapReports(event, async (text) => {
    texts.push(text);
    return text;
  });
  if (!allowSecrets) await refuseSecrets(event, texts);
}
