import type { Parser as Engine } from "web-tree-sitter";
import { type PlainNode, plainTree } from "../../facts/plain-tree.ts";
import type { Parser } from "../../language.ts";
import { buildOutline } from "../../parsing/build-outline.ts";
import { CONFLICT_MARKER } from "../../parsing/repair.ts";
import type { Problem } from "../../parsing/scan.ts";
import { textIn } from "../../parsing/spans.ts";
import { loadEngine, parseStrictly } from "../../parsing/tree-sitter.ts";
import { findDeclarations, withDefinitionsFirst } from "./declarations.ts";
import { directivesIn, eraseDirectives, macroOf } from "./parse/directives.ts";
import { Draft, plainCode } from "./parse/draft.ts";
import { mend } from "./parse/mend.ts";
import { respellMacros } from "./parse/respell.ts";
import { completed, type SourceTree } from "./parse/tree.ts";
import { scan } from "./scan.ts";
import { looksLikeMacro } from "./words.ts";

const LEAVES = /^(?:(?:type_|field_|namespace_|statement_)?identifier|\w+_literal|operator_name|destructor_name|null)$/;
const ONLY_CPP = /\b(?:namespace\s+[\w{]|template\s*<|class\s+\w|using\s+\w|(?:public|private):|virtual\s)|\w::[\w~]/;

interface Reading {
  tree: SourceTree;
  problems: Problem[];
}

export async function loadParser(): Promise<Parser<SourceTree>> {
  const [c, cpp] = [await loadEngine("tree-sitter-c"), await loadEngine("tree-sitter-cpp")];

  /** A `.h` may be in either language, and one without the plain marks of C++ is taken for C until that fails. */
  function readAs(text: string, code: string, extension: string): Reading {
    const isCpp = extension === ".h" ? ONLY_CPP.test(code) : extension !== ".c";
    const first = read(isCpp ? cpp : c, text, code, isCpp);
    const mayBeEither = extension === ".h" || (extension === ".c" && code.includes("__cplusplus"));
    if (!mayBeEither || first.problems.length === 0) return first;
    const second = read(isCpp ? c : cpp, text, code, !isCpp);
    return second.problems.length < first.problems.length ? second : first;
  }

  return {
    parse: (text, extension, use) => {
      const scanned = scan(text);
      const { tree, problems } = readAs(text, plainCode(text, scanned), extension);
      const found = findDeclarations(tree, text);
      const outline = buildOutline(text, scanned.comments, { ...found, problems: [...problems, ...found.problems] });
      return use(tree, withDefinitionsFirst(outline, found.prototypes));
    },
  };
}

function attempt(engine: Engine, code: string, keepsTree: boolean): { root?: PlainNode; problem?: Problem } {
  const { problem: tooDeep } = scan(code);
  if (tooDeep) return { problem: tooDeep };
  const { tree, problem } = parseStrictly(engine, code, code);
  const root = tree && keepsTree ? plainTree(tree.rootNode, LEAVES) : undefined;
  tree?.delete();
  return { root, problem };
}

function read(engine: Engine, text: string, code: string, isCpp: boolean): Reading {
  const draft = new Draft(code);
  for (const { 0: marker, index } of code.matchAll(CONFLICT_MARKER)) {
    draft.erase({ start: index, end: index + marker.length });
    draft.problems.push({ offset: index, message: "Unresolved conflict marker" });
  }
  const directives = directivesIn(code);
  eraseDirectives(draft, code, directives);
  const heads = new Map(respellMacros(draft).map((head) => [head.start, head]));
  let { root, problem } = attempt(engine, draft.code(), true);
  if (!root) {
    const defined = new Set(
      directives.flatMap((each) => macroOf(code, each) ?? []).map(({ name }) => textIn(code, name)),
    );
    mend(draft, {
      problemIn: (piece) => attempt(engine, piece, false).problem,
      isMacro: (name) => looksLikeMacro(name) || defined.has(name),
    });
    ({ root, problem } = attempt(engine, draft.code(), true));
  }
  if (problem) draft.problems.push(problem);
  root ??= { type: "translation_unit", field: undefined, start: 0, end: 0, children: [] };
  const problems = draft.problems.map((each) => ({ ...each, offset: Math.min(each.offset, text.length - 1) }));
  return { tree: completed(text, { root, code, isCpp, directives, loose: draft.loose, heads }), problems };
}
