import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { Parser as Engine, Language as Grammar, type Node, type Tree } from "web-tree-sitter";
import { once } from "../../model/collections.ts";
import type { Parser } from "../language.ts";
import type { Span } from "../outline.ts";
import { buildOutline, type Findings } from "./build-outline.ts";
import { type RepairRules, repair } from "./repair.ts";
import type { Problem, Scan } from "./scan.ts";

/** What a language adds to its tree-sitter grammar. */
export interface GrammarRules extends Pick<RepairRules, "scan" | "standIn" | "continuation" | "decorator"> {
  /** The name of the wasm file, without its extension. */
  grammar: string;
  /** Blanks, at the same length, what means nothing and slows the grammar down. */
  lighten?(text: string, scan: Scan): string;
  /** Respells, at the same length, valid code that the grammar rejects. It is tried only after an error. */
  respell?(text: string, scan: Scan): string;
  /** `scan` is of `text`, the file as it is; the tree lacks whatever statements were broken. */
  find(root: Node, text: string, scan: Scan): Findings;
}

type Attempt = { tree: Tree; problem?: undefined } | { tree?: undefined; problem: Problem };

/** Error recovery can take quadratic time, so it is cut off after this many of the engine's progress reports. */
const MAX_RECOVERY_STEPS = 20;

const pathOf = createRequire(import.meta.url).resolve;

// The command line bundles the engine's script, which then cannot find its WebAssembly by itself.
const startEngine = once(() =>
  Engine.init({ wasmBinary: readFileSync(pathOf("web-tree-sitter/web-tree-sitter.wasm")) }),
);

export async function loadEngine(grammar: string): Promise<Engine> {
  await startEngine();
  const wasm = readFileSync(pathOf(`#grammars/${grammar}.wasm`));
  return new Engine().setLanguage(await Grammar.load(wasm));
}

export async function loadTreeSitter(rules: GrammarRules): Promise<Parser<Node>> {
  const engine = await loadEngine(rules.grammar);

  function attempt(source: string, original = source, scan = rules.scan(source)): Attempt {
    if (scan.problem) return { problem: scan.problem };
    const parse = (text: string): Attempt => parseStrictly(engine, rules.lighten?.(text, scan) ?? text, original);
    const first = parse(source);
    const respelled = first.problem ? (rules.respell?.(source, scan) ?? source) : source;
    return respelled === source ? first : parse(respelled);
  }

  function problemIn(source: string): Problem | undefined {
    const { tree, problem } = attempt(source);
    tree?.delete();
    return problem;
  }

  function soundTree(text: string, scan: Scan): { tree: Tree; problems: Problem[] } {
    const whole = attempt(text, text, scan);
    if (whole.tree) return { tree: whole.tree, problems: [] };
    const repaired = repair(rules.lighten?.(text, scan) ?? text, { ...rules, problemIn });
    const tree = attempt(repaired.text, text).tree ?? attempt("").tree;
    if (!tree) throw new Error(`${rules.grammar} rejects an empty file`);
    return { tree, problems: repaired.problems.length > 0 ? repaired.problems : [whole.problem] };
  }

  return {
    parse: (text, _extension, use) => {
      const scan = rules.scan(text);
      const { tree, problems } = soundTree(text, scan);
      try {
        const found = rules.find(tree.rootNode, text, scan);
        const outline = buildOutline(text, scan.comments, { ...found, problems: [...problems, ...found.problems] });
        return use(tree.rootNode, outline);
      } finally {
        tree.delete();
      }
    },
  };
}

/** A tree without errors, whose nodes give their text from `original`; or the first error. */
export function parseStrictly(engine: Engine, source: string, original: string): Attempt {
  // Grammars know neither a lone CR as a line end nor, in places, a last line without one.
  let input = source.replace(/\r(?!\n)/g, "\n");
  if (!input.endsWith("\n")) input += "\n";
  let steps = 0;
  let stuckAt = 0;
  const tree = engine.parse((index) => input.slice(index), null, {
    progressCallback: ({ hasError, currentOffset }) => {
      if (hasError && steps++ === 0) stuckAt = currentOffset / 2;
      return steps > MAX_RECOVERY_STEPS;
    },
  });
  // The tree reads a node's text through the same callback.
  input = original;
  if (!tree) {
    engine.reset();
    return { problem: { offset: Math.min(stuckAt, source.length), message: "Syntax error at or before this line" } };
  }
  if (!tree.rootNode.hasError) return { tree };
  const problem = firstProblem(tree.rootNode);
  tree.delete();
  return { problem };
}

function firstProblem(root: Node): Problem {
  let node = root;
  for (let inner: Node | undefined = root; inner; inner = node.children.find((child) => child.hasError)) node = inner;
  if (node.isMissing) {
    const expected = node.isNamed ? node.type.replaceAll("_", " ") : `\`${node.type}\``;
    return { offset: node.startIndex, message: `Expected ${expected}` };
  }
  // An error that spans lines is a construct that was read well until its last token.
  const culprit = node.startPosition.row === node.endPosition.row ? node : (node.lastChild ?? node);
  const excerpt = /^[^\r\n]{0,40}/.exec(culprit.text.trim())?.[0];
  return { offset: culprit.startIndex, message: `Unexpected or unfinished code at \`${excerpt}\`` };
}

export function spanOf(node: Node): Span {
  return { start: node.startIndex, end: node.endIndex };
}

/** What is between a node's first and last characters, which are brackets. */
export function insideOf(node: Node): Span {
  return { start: node.startIndex + 1, end: node.endIndex - 1 };
}
