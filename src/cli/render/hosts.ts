import type { Finding } from "../../hosts/doctor.ts";
import type { SetupResult } from "../../hosts/setup/setup.ts";
import { plural } from "../../model/text.ts";
import { colours, columns, tamed } from "../terminal.ts";
import { changeLines, patchLines } from "./changes.ts";

const textOf = (lines: readonly string[]): string => lines.map((line) => `${line}\n`).join("");

/** A file that was the user's is shown by its changes, and one that is all cosm's by its name. */
export function setupText(result: SetupResult, isRemoval: boolean): string {
  const { files, dry_run, next } = tamed(result);
  if (files.length === 0) return isRemoval ? "There is nothing to remove.\n" : "It is set up already.\n";
  if (dry_run) return textOf([...patchLines(files), "", "Dry run: nothing was changed."]);
  const patches = patchLines(files.filter(({ op }) => op === "modified"));
  return textOf([
    ...(patches.length > 0 ? [...patches, ""] : []),
    `Changed ${plural(files.length, "file")}:`,
    ...changeLines(files),
    ...(next ? ["", next] : []),
  ]);
}

export function doctorText(findings: readonly Finding[]): string {
  const tints = { ok: colours.green, note: colours.dim, problem: colours.red };
  const rows = tamed(findings).flatMap(({ check, state, message, fix }) => [
    [tints[state](state), check, state === "note" ? `${message}. ${colours.dim(fix)}` : message],
    ...(state === "problem" ? [["", "", `${colours.bold("Fix:")} ${fix}`]] : []),
  ]);
  const count = findings.filter(({ state }) => state === "problem").length;
  return textOf([...columns(rows), "", count === 0 ? "No problems." : `${plural(count, "problem")}.`]);
}
