// Which paths a model may name.
import { CosmError } from "../../model/errors.ts";
import { assertSafePath } from "../../model/safe-path.ts";
import { isCredential } from "../../verify/sandbox/credentials.ts";
import { PathGuard, statOf } from "../../workspace/disk.ts";
import { diskPath } from "../../workspace/disk-names.ts";
import type { Sitting } from "../sitting.ts";

/** A file of the project that stood here would come before the installed tools that the gates run. */
const INSTALLED = /(^|\/)(node_modules|\.venv|venv|site-packages)\//i;

function refusal(path: string, why: string): CosmError {
  const message = `Refusing the path ${JSON.stringify(path)}: ${why}`;
  return new CosmError("unsafe_path", message, "Keep to the project's own files, named from its root.");
}

export function readablePath(given: string): string {
  const path = given.replace(/^(\.\/)+/, "");
  assertSafePath(path);
  if (isCredential(path)) throw refusal(path, "it may hold credentials");
  return path;
}

export function writablePath({ workspace }: Sitting, given: string): string {
  const path = readablePath(given);
  const { root } = workspace.location;
  if (INSTALLED.test(path)) throw refusal(path, "it is among installed dependencies");
  new PathGuard(root).assertWritable(path);
  if (statOf(diskPath(root, path))?.isSymbolicLink()) throw refusal(path, "it is a link");
  return path;
}
