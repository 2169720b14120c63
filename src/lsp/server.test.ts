import { spawn } from "node:child_process";
import { once } from "node:events";
import { rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import * as lsp from "vscode-languageserver-protocol";
import { initUniverse } from "../index.ts";
import { COSM } from "../testing/cli.ts";
import { connect, editorOn, eventually, uriOf } from "../testing/lsp-client.ts";
import { PRICES, repository, SHOP, scratch, seatAt } from "../testing/repository.ts";

const PATH = "shop/prices.py";

describe("folders", () => {
  test("one that is no universe is quiet, works after init, and again after starting over", async () => {
    const root = scratch(SHOP);
    const editor = await editorOn(root);
    const prices = await editor.open(PATH);
    expect([await prices.lenses(), await prices.hover("tax"), await prices.actions("tax")]).toEqual([
      {},
      undefined,
      [],
    ]);
    expect(await editor.ask("cosm/agents", {})).toEqual([]);
    await initUniverse(root, { name: "first" });
    await eventually(() => editor.heard.refreshes).toBeGreaterThan(0);
    expect((await prices.lenses()).tax[0]).toBe("1 caller");
    rmSync(join(root, ".cosm"), { recursive: true });
    await initUniverse(root, { name: "second" });
    await eventually(() => editor.ask("cosm/agents", {})).toMatchObject([{ universe: "second" }]);
    expect(editor.heard.messages).toEqual([]);
  });

  test("one behind a link is answered in the editor's spelling", async () => {
    const link = join(scratch(), "my link");
    symlinkSync((await repository()).root, link, "dir");
    const editor = await editorOn(link);
    const calls = await editor.run("cosm.callers", { uri: (await editor.open(PATH)).uri, symbol: "Cart.total" });
    expect(calls).toMatchObject([{ from: { uri: uriOf(link, "shop/checkout.py") } }]);
    await eventually(() => editor.heard.messages).toEqual([`${PATH}#Cart.total is used by pay.`]);
  });

  test("one may be inside a workspace, or hold some", async () => {
    const outer = scratch({ "one/a.py": PRICES });
    await initUniverse(join(outer, "one"));
    const inner = join((await repository()).root, "shop");
    const editor = await editorOn([outer, inner]);
    for (const buffer of [await editor.open("one/a.py"), await editor.open("prices.py", inner)])
      expect((await buffer.lenses()).tax[0]).toBe("1 caller");
  });

  test("they come and go, and take their leases along", async () => {
    const [first, second] = [await repository(), await repository()];
    const editor = await editorOn(first.root);
    const folders = [{ uri: uriOf(second.root), name: "second" }];
    const change = (event: lsp.WorkspaceFoldersChangeEvent) =>
      editor.connection.sendNotification(lsp.DidChangeWorkspaceFoldersNotification.type, { event });
    await change({ added: folders, removed: [] });
    await editor.run("cosm.lease", { uri: uriOf(second.root, PATH), symbol: "tax" });
    expect([await editor.leases(), await first.universe.listLeases()]).toEqual([["dana tax"], []]);
    await change({ added: [], removed: folders });
    expect([await editor.leases(), await second.universe.listLeases()]).toEqual([[], []]);
  });

  test("a file outside them, or ignored, gets nothing, though it has a namesake", async () => {
    const alice = await repository({ ...SHOP, ".gitignore": "/prices.py\n", "prices.py": PRICES });
    const editor = await editorOn(alice.root);
    for (const buffer of [await editor.open("prices.py"), await editor.open(PATH, (await repository()).root)]) {
      expect([await buffer.lenses(), await buffer.hover("tax")]).toEqual([{}, undefined]);
      await expect(editor.run("cosm.lease", { uri: buffer.uri, symbol: "tax" })).rejects.toThrow(
        "not in a cosm workspace",
      );
    }
    for (const uri of [
      "untitled:Untitled-1",
      "file://elsewhere/a.py",
      uriOf(alice.root, "no/such.py"),
      uriOf(alice.root),
    ])
      expect(await editor.ask("cosm/marks", { uri })).toEqual([]);
  });

  test("a damaged one is reported once", async () => {
    const alice = await repository();
    await alice.close();
    rmSync(join(alice.root, ".cosm/universe.db"));
    const editor = await editorOn(alice.root);
    const prices = await editor.open(PATH);
    expect([await prices.lenses(), await prices.lenses()]).toEqual([{}, {}]);
    expect(editor.heard.messages).toEqual([expect.stringContaining("cosm init --from BACKUP")]);
  });
});

test("bad requests are refused, and the server goes on", async () => {
  const editor = await editorOn((await repository()).root);
  const { uri, lenses } = await editor.open(PATH);
  const codeOf = (request: Promise<unknown>) => request.then(String, (error) => error.code);
  const { connection } = editor;
  const cancelling = new lsp.CancellationTokenSource();
  const cancelled = codeOf(connection.sendRequest(lsp.WorkspaceSymbolRequest.type, { query: "tax" }, cancelling.token));
  cancelling.cancel();
  expect([
    await cancelled,
    await codeOf(editor.run("cosm.lease")),
    await codeOf(editor.run("cosm.lease", { uri, position: { line: -1, character: 0 } })),
    await codeOf(editor.run("constructor", { uri })),
    await codeOf(editor.run("cosm.lease", { uri, symbol: "nothing" })),
    await codeOf(connection.sendRequest("cosm/history")),
    await codeOf(connection.sendRequest("cosm/nothing")),
  ]).toEqual([
    lsp.LSPErrorCodes.RequestCancelled,
    lsp.ErrorCodes.InvalidParams,
    lsp.ErrorCodes.InvalidParams,
    lsp.ErrorCodes.InvalidParams,
    lsp.LSPErrorCodes.RequestFailed,
    lsp.ErrorCodes.InvalidParams,
    lsp.ErrorCodes.MethodNotFound,
  ]);
  expect((await lenses()).tax[0]).toBe("1 caller");
});

test("the editor may name the person, and one that names no folder is served its own", async () => {
  const { root } = await repository();
  const editor = await editorOn(root, { workspaceFolders: null, initializationOptions: { agent: "erin" } });
  expect(await editor.ask("cosm/agents", {})).toMatchObject([{ you: "erin" }]);
  await expect(editorOn(root, { initializationOptions: { agent: "a\nb" } })).rejects.toThrow(
    "cannot be an agent's name",
  );
});

describe("cosm lsp", () => {
  test.each([
    ["a shutdown", 0],
    ["a signal", 1],
    ["the end of the editor's process", 1],
  ])("frees its leases and ends on %s", async (how, status) => {
    const { root, close } = await repository();
    await close();
    const client = spawn(process.execPath, ["-e", "process.stdin.resume()"]);
    const server = spawn(process.execPath, [
      COSM,
      "lsp",
      "--stdio",
      `--clientProcessId=${client.pid}`,
      "--agent",
      "erin",
    ]);
    onTestFinished(() => void [client.kill(), server.kill()]);
    const exited = once(server, "exit");
    const editor = await connect(server.stdout, server.stdin, [root]);
    await editor.run("cosm.lease", { uri: uriOf(root, PATH), symbol: "tax" });
    expect(await editor.leases()).toEqual(["erin tax"]);
    if (how === "a shutdown") await editor.quit();
    else (how === "a signal" ? server : client).kill();
    expect([(await exited)[0], await (await seatAt(root)).universe.listLeases()]).toEqual([status, []]);
  });
});
