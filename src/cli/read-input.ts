import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import { asCosmError, CosmError } from "../model/errors.ts";
import { textOf } from "../model/text.ts";

export async function readBytes(file: string, cwd: string): Promise<Uint8Array> {
  try {
    return file === "-" ? Buffer.concat(await process.stdin.toArray()) : readFileSync(resolve(cwd, file));
  } catch (error) {
    const { code, message } = asCosmError(error);
    throw new CosmError(
      code,
      `Cannot read ${file}: ${message.replace(/^\w+: |, \w+( '.*')?$/g, "")}`,
      "Check the path; - stands for standard input.",
    );
  }
}

/** The text of a file, or of standard input for `-`, without a BOM. */
export async function readText(file: unknown, cwd: string): Promise<string | undefined> {
  if (typeof file !== "string") return undefined;
  const text = textOf(await readBytes(file, cwd));
  if (text !== undefined && !text.includes("\0")) return text.replace(/^\uFEFF/, "");
  const name = file === "-" ? "Standard input" : file;
  throw new CosmError(
    "invalid",
    `${name} is not UTF-8 text; it may be UTF-16 or Latin-1`,
    "Save it as UTF-8. In PowerShell: Out-File -Encoding utf8",
  );
}
