#!/usr/bin/env node
// The program that git runs for a remote such as cosm::/path/to/workspace or cosm::https://host/NAME.
// Git talks to it line by line.
import { resolve } from "node:path";
import { createInterface } from "node:readline";
import { RemoteHelper } from "../git/remote-helper.ts";
import { asCosmError, CosmError } from "../model/errors.ts";
import { agentName } from "../operations/agent-name.ts";
import { openSource } from "../workspace/source.ts";
import { plain, progressLine } from "./terminal.ts";

const progress = progressLine();

function tell(kind: string, message: string): void {
  progress.clear();
  process.stderr.write(`${kind}: ${plain(message)}\n`);
}

/** An empty line ends a batch of `fetch` or `push` commands and, outside one, the conversation. */
async function converse(helper: RemoteHelper): Promise<void> {
  let batch: string[] = [];
  for await (const line of createInterface({ input: process.stdin })) {
    if (line === "" && batch.length === 0) return;
    if (line !== "") batch.push(line);
    if (/^(fetch|push) /.test(line)) continue;
    const answer = await helper.answer(batch);
    batch = [];
    progress.clear();
    process.stdout.write(`${answer.join("\n")}\n`);
  }
}

async function main([, address]: string[]): Promise<void> {
  if (!address)
    throw new CosmError("usage", "git-remote-cosm is for git to run", "Try: git clone cosm::/path/to/workspace");
  const gitDir = process.env.GIT_DIR && resolve(process.env.GIT_DIR);
  const source = await openSource(address.replace(/^cosm:\/\//, ""), process.cwd());
  try {
    await converse(
      new RemoteHelper(source.universe, { agent: agentName(), gitDir, tell, onProgress: progress.report }),
    );
  } finally {
    await source.close();
  }
}

await main(process.argv.slice(2)).catch((cause) => {
  const { message, hint } = asCosmError(cause);
  if (process.env.COSM_DEBUG) console.error(cause);
  tell("error", message);
  tell("hint", hint);
  process.exitCode = 1;
});
process.stdin.destroy();
