// The hosts' events and answers, as JSON.
import { resolve } from "node:path";
import { CosmError } from "../../model/errors.ts";
import { shortHash } from "../../model/hash.ts";
import type { HostName } from "../names.ts";
import type { HookEvent, Moment, Verdict } from "./event.ts";
import { type Fields, isFields, malformedError, needText, textAt, toolNameIn, toolOf } from "./tools.ts";

const MOMENTS: readonly [RegExp, Moment][] = [
  [/^(UserPromptSubmit|SubagentStart|BeforeAgent|beforeSubmitPrompt)$/, "prompt"],
  [/^(PreToolUse|BeforeTool)$/i, "before"],
  [/^(PostToolUse|PostToolUseFailure|AfterTool)$/i, "after"],
  [/^(Stop|SubagentStop|Interrupt|AfterAgent)$/i, "stop"],
  [/^SessionEnd$/i, "end"],
];

export function parsePayload(input: Uint8Array): Fields {
  let payload: unknown;
  try {
    payload = JSON.parse(new TextDecoder().decode(input));
  } catch (error) {
    throw malformedError(input.length === 0 ? "is empty" : `is not JSON: ${(error as Error).message}`);
  }
  if (!isFields(payload)) throw malformedError("is not a JSON object");
  return payload;
}

/** Cursor also runs the hooks that are set up for Claude Code. Both runs must be the same agent's. */
export const senderOf = (host: HostName, payload: Fields): HostName => ("cursor_version" in payload ? "cursor" : host);

/** Of an editor's several roots, the hook is run in the one whose settings name it. */
function folderIn(payload: Fields, cwd: string): string | undefined {
  const roots = (Array.isArray(payload.workspace_roots) ? payload.workspace_roots : [])
    // Cursor writes a root on Windows as in a URL.
    .flatMap((root) => (typeof root === "string" ? root.replace(/^\/(?=[a-z]:)/i, "") : []));
  const project = roots.find((root) => resolve(root) === cwd) ?? roots[0];
  return textAt(payload, "workspace_cwd") || textAt(payload, "cwd") || project;
}

/** `named` is a name that the user gave, which does for a session's id. */
export function eventOf(host: HostName, payload: Fields, cwd: string, named?: string): HookEvent {
  const name = needText(payload, "hook_event_name");
  const [, moment] = MOMENTS.find(([pattern]) => pattern.test(name)) ?? [];
  if (!moment) {
    const hint = `Put the hooks back as they were: cosm setup ${host}`;
    throw new CosmError("invalid", `cosm does not know the event ${JSON.stringify(name)}`, hint);
  }
  const session =
    textAt(payload, "conversation_id") || textAt(payload, "session_id") || named || needText(payload, "session_id");
  if (session === "") throw malformedError("has an empty session_id");
  const sub = textAt(payload, "agent_id", "subagent_id") || undefined;
  // It would pass for the stop of the agent above.
  if (/^SubagentSt/i.test(name) && !sub) throw malformedError("has no text in agent_id");
  const isOfTool = moment === "before" || moment === "after";
  const ownId = textAt(payload, "tool_use_id");
  return {
    host,
    moment,
    name,
    session,
    sub,
    cwd: resolve(cwd, folderIn(payload, cwd) ?? "."),
    turn: textAt(payload, "turn_id", "prompt_id", "generation_id"),
    model: textAt(payload, "model"),
    prompt: textAt(payload, "prompt"),
    transcript: textAt(payload, "transcript_path"),
    callId: ownId || shortHash(JSON.stringify([payload.tool_name, payload.tool_input])),
    hasOwnId: Boolean(ownId) && host !== "cursor",
    hasFailed: /Failure$/.test(name) || (isFields(payload.tool_response) && Boolean(payload.tool_response.error)),
    tool: isOfTool ? toolOf(toolNameIn(payload), payload.tool_input) : undefined,
  };
}

const joined = (lines: readonly string[] = []): string | undefined =>
  lines.length > 0 ? lines.map((line) => `cosm: ${line}`).join("\n") : undefined;

/** No answer ever says `allow`, which in some hosts would skip the question that the user is asked. */
export function answerOf(host: HostName, eventName: string, verdict: Verdict): string {
  const reason = verdict.refusal && `cosm: ${verdict.refusal}`;
  const [context, systemMessage] = [joined(verdict.forModel), joined(verdict.forUser)];
  const specific = (fields: object): object => ({ hookSpecificOutput: { hookEventName: eventName, ...fields } });
  if (host === "cursor") {
    const refusal = { permission: "deny", user_message: reason, agent_message: reason };
    return JSON.stringify(reason ? refusal : { additional_context: context, user_message: systemMessage });
  }
  if (reason && host === "gemini") return JSON.stringify({ decision: "deny", reason });
  if (reason) return JSON.stringify(specific({ permissionDecision: "deny", permissionDecisionReason: reason }));
  if (!context && !systemMessage) return "";
  return JSON.stringify({ systemMessage, ...(context && specific({ additionalContext: context })) });
}
