// A thin client: `cosm lsp` knows everything, and this draws it.
import { commands, type ExtensionContext, workspace } from "vscode";
import { COMMANDS, type Target } from "../../../src/lsp/protocol.ts";
import { lease, peekCallers, releaseAll, report, reportMissingProgram, targetOf } from "./actions.ts";
import { AgentsView } from "./agents-view.ts";
import { coalesced } from "./coalesced.ts";
import { Gutter } from "./gutter.ts";
import { HistoryView } from "./history-view.ts";
import { Server } from "./server.ts";
import { Status } from "./status.ts";

let stopServer: (() => Promise<void>) | undefined;

export async function activate({ subscriptions, extensionUri }: ExtensionContext): Promise<void> {
  const server: Server = new Server({
    // The server's commands, from lenses and code actions, done the way that this editor can.
    executeCommand: (command, [target]) =>
      (onTarget[command] ?? (() => server.run(command, target)))(target).catch(report),
    provideCodeLenses: (document, token, next) =>
      workspace.getConfiguration("cosm", document).get("codeLens") ? next(document, token) : [],
  });
  const [agents, history, status] = [new AgentsView(), new HistoryView(server), new Status()];
  const onTarget: Record<string, (target: Target) => Promise<unknown>> = {
    [COMMANDS.lease]: (target) => lease(server, target),
    [COMMANDS.callers]: (target) => peekCallers(server, target),
    [COMMANDS.history]: (target) => history.show(target),
  };
  const restart = async (): Promise<void> => {
    if (!(await server.restart())) void reportMissingProgram();
  };
  const redraw = async (): Promise<void> => {
    const workspaces = server.isRunning ? await server.ask("cosm/agents", {}) : [];
    agents.show(workspaces);
    await status.show(workspaces, server.isRunning);
    await history.refresh();
  };
  const palette: Record<string, (given: unknown) => Promise<unknown>> = {
    "cosm.leaseSymbol": async (given) => lease(server, targetOf(given)),
    "cosm.releaseSymbol": async (given) => server.run(COMMANDS.release, targetOf(given)),
    "cosm.releaseAll": () => releaseAll(server),
    "cosm.showHistory": async (given) => history.show(targetOf(given)),
    "cosm.restart": restart,
  };
  subscriptions.push(
    server,
    agents,
    history,
    status,
    new Gutter(server, extensionUri),
    server.onChange(coalesced(redraw, (error) => server.log(error))),
    ...Object.entries(palette).map(([name, run]) =>
      commands.registerCommand(name, (given) => run(given).catch(report)),
    ),
    workspace.onDidChangeConfiguration((change) => {
      if (change.affectsConfiguration("cosm.path") || change.affectsConfiguration("cosm.agent")) void restart();
    }),
  );
  stopServer = () => server.stop();
  await restart();
}

export async function deactivate(): Promise<void> {
  await stopServer?.();
}
