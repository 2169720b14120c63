// The hosts' tools. Their names do not clash, and one host may pass on another's, so there is one table.
import { CosmError } from "../../model/errors.ts";
import { parsePatch } from "./apply-patch.ts";
import type { FileEdit, Replacement, Tool } from "./event.ts";

export type Fields = Record<string, unknown>;

export const isFields = (value: unknown): value is Fields =>
  typeof value === "object" && value !== null && !Array.isArray(value);

/** The first of these fields that is text. */
export function textAt(fields: Fields, ...names: string[]): string | undefined {
  return names.map((name) => fields[name]).find((value) => typeof value === "string");
}

export function malformedError(problem: string): CosmError {
  const hint = "A host runs this command, with its event as JSON on standard input. Check the set-up: cosm doctor";
  return new CosmError("invalid", `The hook's input ${problem}`, hint);
}

export function needText(fields: Fields, ...names: string[]): string {
  const text = textAt(fields, ...names);
  if (text === undefined) throw malformedError(`has no text in ${names[0]}`);
  return text;
}

const fileIn = (input: Fields): string => needText(input, "file_path", "path", "notebook_path", "target_file");

/** Some of Cursor's events name no tool. */
export function toolNameIn(payload: Fields): string {
  const input = isFields(payload.tool_input) ? payload.tool_input : {};
  const isEdit = textAt(input, "old_string", "content", "contents") !== undefined;
  return textAt(payload, "tool_name") || (isEdit ? "Write" : needText(payload, "tool_name"));
}

function replacementIn(input: unknown): Replacement {
  if (!isFields(input)) throw malformedError("has an edit that is not an object");
  const isAll = input.replace_all === true || input.allow_multiple === true || Number(input.expected_replacements) > 1;
  return { old: needText(input, "old_string"), new: needText(input, "new_string"), isAll };
}

/** Told by its fields, since Cursor calls a replacement `Write` too. */
function editIn(input: Fields): FileEdit {
  const file = fileIn(input);
  if (Array.isArray(input.edits)) return { type: "replace", file, replacements: input.edits.map(replacementIn) };
  if ("old_string" in input) return { type: "replace", file, replacements: [replacementIn(input)] };
  if (!("content" in input || "contents" in input)) return { type: "unknown", file };
  return { type: "write", file, content: needText(input, "content", "contents") };
}

const edit = (input: Fields): Tool => ({ type: "edit", edits: [editIn(input)], intent: textAt(input, "instruction") });
const patch = (input: Fields): Tool => ({
  type: "edit",
  edits: parsePatch(needText(input, "command", "patch", "input")),
});
const remove = (input: Fields): Tool => ({ type: "edit", edits: [{ type: "delete", file: fileIn(input) }] });
const shell = (input: Fields): Tool => ({ type: "shell", command: needText(input, "command") });
const read = (input: Fields): Tool => ({ type: "read", file: fileIn(input) });

const TOOLS: readonly [RegExp, (input: Fields) => Tool][] = [
  [/^(Edit|MultiEdit|Write|NotebookEdit|StrReplace|replace|write_file)$/, edit],
  [/^(apply_patch|ApplyPatch)$/, patch],
  [/^Delete$/, remove],
  [/^(Bash|PowerShell|Shell|run_shell_command)$/, shell],
  [/^(Read|read_file)$/, read],
];

export function toolOf(name: string, given: unknown): Tool {
  const input = typeof given === "string" && given.includes("*** Begin Patch") ? { patch: given } : given;
  const mcp = /^(?:mcp__cosm__|mcp_cosm_|MCP:)(.+)/.exec(name)?.[1];
  if (mcp) return { type: "mcp", name: mcp, input: isFields(input) ? input : {} };
  const [, readTool] = TOOLS.find(([pattern]) => pattern.test(name)) ?? [];
  if (!readTool) {
    const hint = "Take it out of the hook's matcher, or put the matcher back: cosm setup HOST";
    throw new CosmError("invalid", `cosm does not know the tool ${JSON.stringify(name)}`, hint);
  }
  if (!isFields(input)) throw malformedError("has no object in tool_input");
  const tool = readTool(input);
  const files = tool.type === "edit" ? tool.edits.map(({ file }) => file) : tool.type === "read" ? [tool.file] : [];
  const wrong = files.find((file) => file === "" || file.includes("\0"));
  if (wrong !== undefined) throw malformedError(`has ${JSON.stringify(wrong)} for a file's path`);
  return tool;
}
