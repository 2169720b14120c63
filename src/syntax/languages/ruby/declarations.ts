import type { Node } from "web-tree-sitter";
import type { SymbolKind } from "../../../model/code.ts";
import type { Span } from "../../outline.ts";
import type { Declaration, Findings } from "../../parsing/build-outline.ts";
import { lineEndAt, skipSpace, skipSpaceBack, startsLine } from "../../parsing/lines.ts";
import type { Scan } from "../../parsing/scan.ts";
import { textIn } from "../../parsing/spans.ts";
import { spanOf } from "../../parsing/tree-sitter.ts";
import { heredocEnds, openHeredoc } from "./heredocs.ts";
import { CONDITIONAL, MAKES_CLASS, TEST_CASE, TEST_GROUP } from "./idioms.ts";

/** Blocks nest without brackets, so the scanner's limit does not bound them. */
const DEEPEST = 100;

const MAGIC_COMMENT = /^#!|^#.*\b(?:frozen_string_literal|(?:en)?coding|typed|warn_indent|shareable_constant_value):/;
const REQUIRE = /^require(?:_relative)?[ (]\s*(["'])[^"'#]*\1\s*\)?$/;
/** Calls whose block is more of the body around it. */
const OPENS_BODY = /^(?:class_methods|included|prepended|refine|class_eval|module_eval|concerning)$/;

interface Context {
  text: string;
  endOf(statement: Span): number;
  /** The name of what holds the code, with a dot. Members of a class that is opened twice take no `~2` from it. */
  scope: string;
  depth: number;
}

export function findDeclarations(root: Node, text: string, { comments }: Scan): Findings {
  const statements = root.namedChildren.filter(({ isExtra }) => !isExtra);
  const codeStart = statements[0]?.startIndex ?? 0;
  return {
    declarations: declarationsIn(root, { text, endOf: heredocEnds(root, text), scope: "", depth: 0 }),
    imports: statements.filter((node) => node.type === "call" && REQUIRE.test(node.text)).map(spanOf),
    problems: statements
      .filter((node) => node.type === "identifier" && node.text === "end")
      .map(({ startIndex }) => ({ offset: startIndex, message: "This `end` closes nothing" }))
      .concat(openHeredoc(root)),
    headerEnd: comments.findLast((span) => span.start < codeStart && MAGIC_COMMENT.test(textIn(text, span)))?.end,
  };
}

function declarationsIn(list: Node | null, outer: Context): Declaration[] {
  if (!list || outer.depth > DEEPEST) return [];
  const context = { ...outer, depth: outer.depth + 1 };
  const found = list.namedChildren.flatMap((node) => declarationsOf(node, context));
  // Statements that share a line with a heredoc's opener cannot all end below it.
  return found.filter(({ start }, at) => start >= (found[at - 1]?.end ?? 0));
}

function declarationsOf(node: Node, context: Context): Declaration[] {
  switch (node.type) {
    case "method":
    case "singleton_method":
      return methodOf(node, node, context);
    case "class":
    case "module": {
      const [name, parent] = [node.childForFieldName("name"), node.childForFieldName("superclass")];
      const kind = node.type === "class" ? "Class" : "Namespace";
      const signature = parent ? [spanOf(parent)] : [];
      return name ? [{ ...holderOf(node, name, kind, node, context), signature }] : [];
    }
    case "singleton_class":
      return declarationsIn(node.childForFieldName("body"), context);
    case "assignment":
      return constantOf(node, context);
    case "call":
      return declaredByCall(node, context);
    default:
      return CONDITIONAL.test(node.type) ? declarationsIn(node, context) : [];
  }
}

function statementSpan(node: Node, { endOf }: Context): Span {
  return { start: node.startIndex, end: endOf(spanOf(node)) };
}

/** What is between a block's first line and its `end`, comments included; on one line, its statements. */
function bodyOf(block: Node, context: Context): Span | undefined {
  const { text } = context;
  const [body, closer] = [block.childForFieldName("body"), block.lastChild];
  if (closer?.type !== "end" && closer?.type !== "}") return body ? statementSpan(body, context) : undefined;
  const head = block.children.findLast((child) => !child.isExtra && child.endIndex <= (body ?? closer).startIndex);
  const headEnd = lineEndAt(text, head?.endIndex ?? block.startIndex);
  if (!startsLine(text, closer.startIndex) || (body && body.startIndex < headEnd)) {
    const end = body ? skipSpaceBack(text, body.endIndex) : 0;
    return body ? { start: body.startIndex, end: text[end - 1] === ";" ? end - 1 : end } : undefined;
  }
  const end = skipSpaceBack(text, closer.startIndex);
  return end <= headEnd ? { start: headEnd, end: headEnd } : { start: skipSpace(text, headEnd), end };
}

function methodOf(method: Node, statement: Node, context: Context): Declaration[] {
  const name = method.childForFieldName("name");
  if (!name) return [];
  const parameters = method.childForFieldName("parameters")?.namedChildren ?? [];
  const receiver = method.childForFieldName("object");
  return [
    {
      ...statementSpan(statement, context),
      name: name.text,
      nameStart: name.startIndex,
      kind: context.scope || receiver ? "Method" : "Function",
      owner: context.scope.slice(0, -1) || (receiver?.type === "constant" ? receiver.text : undefined),
      body: bodyOf(method, context),
      signature: [...(receiver ? [receiver] : []), ...parameters].map(spanOf),
    },
  ];
}

/** A class, a module or a constant, whose name may be written `Outer::Name`. */
function holderOf(statement: Node, path: Node, kind: SymbolKind, block: Node | null, context: Context): Declaration {
  const name = path.childForFieldName("name") ?? path;
  const qualified = context.scope + path.text.replace(/^::|[^\p{ID_Continue}:]/gu, "").replaceAll("::", ".");
  return {
    ...statementSpan(statement, context),
    name: name.text,
    nameStart: name.startIndex,
    kind,
    owner: qualified.slice(0, -name.text.length - 1) || undefined,
    signature: [],
    body: block ? bodyOf(block, context) : undefined,
    members: declarationsIn(block?.childForFieldName("body") ?? null, { ...context, scope: `${qualified}.` }),
  };
}

function constantOf(assignment: Node, context: Context): Declaration[] {
  const [left, right] = [assignment.childForFieldName("left"), assignment.childForFieldName("right")];
  if (!left || !right || (left.type !== "constant" && left.type !== "scope_resolution")) return [];
  if (right.type !== "call" || !MAKES_CLASS.test(right.text)) {
    const constant = holderOf(assignment, left, "Constant", null, context);
    return [{ ...constant, body: { start: right.startIndex, end: constant.end } }];
  }
  const given = right.childForFieldName("arguments");
  const made = holderOf(assignment, left, "Class", right.childForFieldName("block"), context);
  return [{ ...made, signature: given ? [spanOf(given)] : [] }];
}

function declaredByCall(call: Node, context: Context): Declaration[] {
  const verb = call.childForFieldName("method")?.text ?? "";
  const [first, block] = [call.childForFieldName("arguments")?.firstNamedChild, call.childForFieldName("block")];
  if (first?.type === "method" || first?.type === "singleton_method") return methodOf(first, call, context);
  if (!block) return [];
  const inside = block.childForFieldName("body");
  if (OPENS_BODY.test(verb)) return declarationsIn(inside, context);
  const receiver = call.childForFieldName("receiver");
  const isGroup = TEST_GROUP.test(verb);
  if (!first || (!isGroup && !TEST_CASE.test(verb)) || (receiver && !receiver.text.endsWith("RSpec"))) return [];
  const isText = first.type === "string";
  if (!isText && !(isGroup && /^(?:constant|scope_resolution|simple_symbol)$/.test(first.type))) return [];
  const name = (isText ? first.text.slice(1, -1) : first.text).replace(/\s+/g, " ").trim();
  if (name === "") return [];
  const members = isGroup ? declarationsIn(inside, { ...context, scope: `${context.scope}${name}.` }) : [];
  const span = statementSpan(call, context);
  const nameStart = first.startIndex + Number(isText);
  return [{ ...span, name, nameStart, kind: "Test", body: bodyOf(block, context), signature: [], members }];
}
