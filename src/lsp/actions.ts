// Leasing and releasing, and what the other lenses do in an editor that has no view of its own for them.
import {
  type CodeAction,
  CodeActionKind,
  type ExecuteCommandParams,
  type Position,
} from "vscode-languageserver-protocol";
import * as z from "zod";
import { CosmError } from "../model/errors.ts";
import type { Overlap } from "../model/shapes.ts";
import { brief, someOf } from "../model/text.ts";
import { parseInput } from "../operations/operation.ts";
import { incomingCalls } from "./calls.ts";
import { type Editor, type OpenFile, type Subject, subjectIn } from "./editor.ts";
import { historyOf } from "./history.ts";
import { leasesInside, leasesOver } from "./marks.ts";
import { COMMANDS } from "./protocol.ts";
import { placeAt } from "./source.ts";
import { ago, clockTime, oneLine, purposeOf } from "./wording.ts";

const DEFAULT_INTENT = "Editing by hand";
const MOST_LISTED = 10;

export const targetSchema = z.object({
  uri: z.string(),
  symbol: z.string().optional(),
  position: z.object({ line: z.int().nonnegative(), character: z.int().nonnegative() }).optional(),
});
const argumentSchema = targetSchema.extend({ intent: z.string().trim().optional() });

/** Of a kind that an editor does not light a bulb for on every line. */
export const ACTION_KIND = `${CodeActionKind.Source}.cosm`;

function actionOf(verb: "Lease" | "Release", uri: string, address: string): CodeAction {
  const { path, name } = placeAt(address);
  const title = `${verb} ${oneLine(name || path)}`;
  const command = verb === "Lease" ? COMMANDS.lease : COMMANDS.release;
  return { title, kind: ACTION_KIND, command: { title, command, arguments: [{ uri, symbol: name || undefined }] } };
}

/** Releasing what the person holds around a position, and leasing what is free there, innermost first. */
export async function actionsAt(file: OpenFile, position: Position): Promise<CodeAction[]> {
  const actions: CodeAction[] = [];
  for (const symbol of [...(await file.source.around(position)), undefined]) {
    const subject = subjectIn(file, symbol);
    const over = await leasesOver(subject);
    if ([...over, ...(await leasesInside(subject))].some(({ agent_id }) => agent_id !== file.workspace.agent)) break;
    const [lease] = over;
    if (!lease) actions.push(actionOf("Lease", file.uri, subject.address));
    else if (lease.address === subject.address) actions.push(actionOf("Release", file.uri, subject.address));
  }
  return actions;
}

/** What a command gives back, and what the person is told. */
export interface Outcome {
  result: unknown;
  message?: string;
}

function overlapText({ address, state, agent_id, branch }: Overlap): string {
  return state === "leased"
    ? `${agent_id} holds ${address}, which depends on it`
    : `${agent_id} has changed ${address} on ${branch}`;
}

async function lease(editor: Editor, { workspace, address }: Subject, intent = ""): Promise<Outcome> {
  const query = await editor.query(workspace);
  const grant = await workspace.lease(query, address, intent || DEFAULT_INTENT).catch((error) => {
    const held = workspace.leases.find(({ token }) => token === error?.details?.lease?.token);
    if (!held) throw error;
    const name = placeAt(held.address).name || held.address;
    const message = `${held.agent_id} holds ${name} until ${clockTime(held.expires_at)}${purposeOf(held)}`;
    throw new CosmError("leased", message, "Try again when that lease has ended.", error.details);
  });
  const others = someOf(grant.overlaps.map(overlapText));
  return { result: grant, message: others && `You hold ${address}, but ${others}.` };
}

async function release(editor: Editor, subject: Subject, isByPosition: boolean): Promise<Outcome> {
  const { workspace } = subject;
  const around = isByPosition
    ? (await leasesOver(subject)).find(({ agent_id }) => agent_id === workspace.agent)
    : undefined;
  const address = around?.address ?? subject.address;
  const leases = await workspace.release(await editor.query(workspace), address);
  return { result: { leases }, message: leases.length === 0 ? `You hold no lease on ${address}.` : undefined };
}

async function listCallers(editor: Editor, subject: Subject): Promise<Outcome> {
  const calls = await incomingCalls(editor, subject);
  const names = calls.map(({ from }) => from.name);
  return { result: calls, message: `${subject.address} is used by ${someOf(names, MOST_LISTED) || "nothing"}.` };
}

async function listHistory(subject: Subject): Promise<Outcome> {
  const history = await historyOf(subject);
  const lines = history.entries
    .slice(0, MOST_LISTED)
    .map((entry) => `${brief(entry.revision)} ${oneLine(entry.agent)}, ${ago(entry.time)}${purposeOf(entry)}`);
  return { result: history, message: [subject.address, ...lines].join("\n") };
}

export async function runCommand(
  editor: Editor,
  { command, arguments: given }: ExecuteCommandParams,
): Promise<Outcome> {
  const known = Object.values(COMMANDS);
  if (!known.some((one) => one === command))
    throw new CosmError("usage", `There is no command ${command}`, `The commands are ${known.join(", ")}.`);
  const target = parseInput({ name: "lsp", input: argumentSchema }, given?.[0]);
  const subject = await editor.subjectOf(target);
  if (command === COMMANDS.lease) return lease(editor, subject, target.intent);
  if (command === COMMANDS.release) return release(editor, subject, !target.symbol && target.position !== undefined);
  return command === COMMANDS.callers ? listCallers(editor, subject) : listHistory(subject);
}
