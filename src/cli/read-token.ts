import { createInterface } from "node:readline";
import { Writable } from "node:stream";
import { CosmError } from "../model/errors.ts";
import { readText } from "./read-input.ts";

/** From a prompt that shows nothing, or from standard input. An argument would stay in the shell's history. */
export async function readToken(server: string, cwd: string): Promise<string> {
  const token = (process.stdin.isTTY ? await askUnseen(`Token for ${server}: `) : await readText("-", cwd))?.trim();
  if (token) return token;
  throw new CosmError("usage", "No token was given", `Paste it at the prompt, or: cosm login ${server} < FILE`);
}

function askUnseen(prompt: string): Promise<string> {
  const nowhere = new Writable({ write: (_chunk, _encoding, done) => done() });
  const lines = createInterface({ input: process.stdin, output: nowhere, terminal: true });
  process.stderr.write(prompt);
  return new Promise<string>((resolve) => lines.once("line", resolve).once("close", () => resolve(""))).finally(() => {
    lines.close();
    process.stderr.write("\n");
  });
}
