import { type ParseResult, type Program, parseSync } from "oxc-parser";
import type { Parser } from "../../language.ts";
import { buildOutline } from "../../parsing/build-outline.ts";
import { repair } from "../../parsing/repair.ts";
import type { Problem } from "../../parsing/scan.ts";
import { findDeclarations } from "./declarations.ts";
import { attemptParse } from "./oxc.ts";
import { scan } from "./scan.ts";

export async function loadParser(): Promise<Parser<Program>> {
  return {
    parse: (text, extension, use) => {
      const { result, problems } = soundTree(text, extension);
      const { program, comments } = result;
      return use(program, buildOutline(text, comments, { ...findDeclarations(program, text), problems }));
    },
  };
}

function soundTree(text: string, extension: string): { result: ParseResult; problems: Problem[] } {
  const whole = attemptParse(text, extension);
  if (whole.result) return { result: whole.result, problems: whole.problems };
  const problemIn = (source: string): Problem | undefined => {
    const { result, problems } = attemptParse(source, extension);
    return result ? undefined : problems[0];
  };
  const repaired = repair(text, { scan, problemIn });
  const { result, problems } = attemptParse(repaired.text, extension);
  const all = [...repaired.problems, ...(result ? problems : [])];
  return { result: result ?? parseSync("empty.js", ""), problems: all.length > 0 ? all : whole.problems };
}
