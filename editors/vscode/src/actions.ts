// What the person's commands do.
import { commands, Location, Position, Range, Uri, window, workspace } from "vscode";
import { COMMANDS, type Target } from "../../../src/lsp/protocol.ts";
import { withoutLinks } from "../../../src/lsp/wording.ts";
import { Row } from "./agents-view.ts";
import type { Server } from "./server.ts";
import { leasesOf } from "./status.ts";

/** What a command was chosen on: a row of the view, or else the symbol at the cursor. */
export function targetOf(given: unknown): Target {
  if (given instanceof Row && given.target) return given.target;
  const editor = window.activeTextEditor;
  if (!editor) throw new Error("Put the cursor in a symbol first.");
  const { line, character } = editor.selection.active;
  return { uri: editor.document.uri.toString(), position: { line, character } };
}

export function report(error: unknown): void {
  void window.showErrorMessage(withoutLinks(error instanceof Error ? error.message : String(error)));
}

export async function lease(server: Server, target: Target): Promise<void> {
  const intent = await window.showInputBox({
    prompt: "What will you do? Agents that are refused are told this.",
    placeHolder: "Editing by hand",
  });
  if (intent !== undefined) await server.run(COMMANDS.lease, { ...target, intent });
}

export async function releaseAll(server: Server): Promise<void> {
  for (const { isYours, target } of leasesOf(await server.ask("cosm/agents", {})))
    if (isYours) await server.run(COMMANDS.release, target);
}

export async function peekCallers(server: Server, target: Target): Promise<void> {
  const calls = await server.ask("cosm/callers", target);
  const sites = calls.flatMap(({ from, fromRanges }) =>
    fromRanges.map(
      ({ start, end }) =>
        new Location(Uri.parse(from.uri), new Range(start.line, start.character, end.line, end.character)),
    ),
  );
  const { line = 0, character = 0 } = target.position ?? {};
  await commands.executeCommand(
    "editor.action.showReferences",
    Uri.parse(target.uri),
    new Position(line, character),
    sites,
  );
}

export async function reportMissingProgram(): Promise<void> {
  const path = workspace.getConfiguration("cosm").get("path", "");
  const message = `The cosm program was not found as "${path}". Install it, or give its full path in the setting cosm.path.`;
  if (await window.showWarningMessage(withoutLinks(message), "Open Settings"))
    await commands.executeCommand("workbench.action.openSettings", "cosm.path");
}
