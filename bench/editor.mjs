// The language server on a long file of a large project, against asking the command line.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { createProtocolConnection } from "vscode-languageserver-protocol/node";
import { copyCorpus } from "./support/corpora.mjs";
import { cosm, run } from "./support/programs.mjs";
import { percentile } from "./support/sample.mjs";

const PATH = "net/http/server.go";
const SYMBOL = `${PATH}#ServeMux.Handle`;

async function medianMs(times, action) {
  const taken = [];
  for (let turn = 0; turn < times; turn++) {
    const began = performance.now();
    await action(turn);
    taken.push(performance.now() - began);
  }
  return percentile(taken, 0.5);
}

async function measure(connection, folder) {
  const [uri, text] = [pathToFileURL(join(folder, PATH)).href, readFileSync(join(folder, PATH), "utf8")];
  const textDocument = { uri };
  const lenses = async () => {
    const listed = await connection.sendRequest("textDocument/codeLens", { textDocument });
    return Promise.all(listed.map((lens) => connection.sendRequest("codeLens/resolve", lens)));
  };
  const byCommands = (...commands) => [
    commands.map(([name]) => `cosm ${name}`).join(" and "),
    medianMs(3, () => commands.map((args) => run(cosm(folder, ...args)))),
  ];
  const row = async (label, value, peer) => {
    const [name, ms] = peer();
    return { label, unit: "ms", value, against: [name, await ms] };
  };
  const fileFacts = () => byCommands(["analyze", PATH], ["blame", PATH]);
  await connection.sendRequest("initialize", { rootUri: pathToFileURL(folder).href, capabilities: {} });
  await connection.sendNotification("initialized", {});
  await connection.sendRequest("cosm/agents", {});
  await connection.sendNotification("textDocument/didOpen", { textDocument: { uri, version: 0, text } });
  const first = await medianMs(1, lenses);
  const count = (await lenses()).length;
  const typing = await medianMs(15, async (turn) => {
    const contentChanges = [{ text: `${text}// ${turn}\n` }];
    await connection.sendNotification("textDocument/didChange", {
      textDocument: { uri, version: turn + 1 },
      contentChanges,
    });
    await lenses();
  });
  const callers = await medianMs(15, () =>
    connection.sendRequest("cosm/callers", { uri, symbol: SYMBOL.split("#")[1] }),
  );
  return [
    await row(`all ${count} lenses of a file, the first time`, first, fileFacts),
    await row("all of them after a keystroke", typing, fileFacts),
    await row("a method's callers, with unsaved text", callers, () => byCommands(["callers", SYMBOL])),
  ];
}

export async function editor({ quick }) {
  const { folder, size } = copyCorpus("go", { files: quick ? 100 : 2000, including: ["go.mod", PATH] });
  run(cosm(folder, "init"));
  const [program, ...args] = cosm(folder, "lsp").argv;
  const server = spawn(program, args, { cwd: folder, stdio: ["pipe", "pipe", "inherit"] });
  const connection = createProtocolConnection(server.stdout, server.stdin);
  connection.listen();
  try {
    const [first, ...rest] = await measure(connection, folder);
    return [{ ...first, label: `on ${size}, ${first.label}` }, ...rest];
  } finally {
    server.stdin.end();
    await once(server, "exit");
  }
}
