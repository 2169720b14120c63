import type { Node } from "web-tree-sitter";
import type { Span } from "../../outline.ts";
import type { Declaration, DeclaredName, Findings } from "../../parsing/build-outline.ts";
import { indentAt, skipSpace, skipSpaceBack, startsLine } from "../../parsing/lines.ts";
import type { Problem, Scan } from "../../parsing/scan.ts";
import { spanAt } from "../../parsing/spans.ts";
import { spanOf } from "../../parsing/tree-sitter.ts";

const TRANSPARENT = /^(?:block|(?:if|try|with)_statement|(?:elif|else|except|except_group|finally)_clause)$/;
const IMPORT = /^(?:future_import|import|import_from)_statement$/;
/** Decorators that change how a function is called. */
const CALLING_DECORATOR = /^@\s*(?:[\w.]+\.)?(?:(?:cached_)?property|staticmethod|classmethod|setter|deleter)\b/;
const FILE_HEADER = /^\uFEFF?(?:(?:#.*(?:\r\n?|\n))?[ \t]*#.*coding[:=].*|#!.*)/;

/** Where the shebang and the coding line end. */
export function headerEndOf(text: string): number {
  return FILE_HEADER.exec(text)?.[0].length ?? 0;
}

export function findDeclarations(root: Node, text: string, { comments }: Scan): Findings {
  const finder = new Finder(text, comments);
  return {
    declarations: finder.within(root, false),
    imports: root.namedChildren.filter(({ type }) => IMPORT.test(type)).map((node) => finder.codeSpan(node)),
    problems: finder.problems,
    headerEnd: headerEndOf(text),
  };
}

/** The statements of a scope, with those under its `if`, `try` and `with`. */
function statementsOf(scope: Node): Node[] {
  return scope.namedChildren.flatMap((child) => (TRANSPARENT.test(child.type) ? statementsOf(child) : [child]));
}

function assignmentIn(statement: Node): Node | undefined {
  const expression = statement.type === "expression_statement" ? statement.firstNamedChild : null;
  return expression?.type === "assignment" ? expression : undefined;
}

function boundNames(target: Node | null): Node[] {
  if (target?.type === "identifier") return [target];
  return target?.type.includes("pattern") ? target.namedChildren.flatMap(boundNames) : [];
}

class Finder {
  readonly problems: Problem[] = [];
  private readonly text: string;
  private readonly comments: readonly Span[];

  constructor(text: string, comments: readonly Span[]) {
    this.text = text;
    this.comments = comments;
  }

  within(scope: Node, isClass: boolean): Declaration[] {
    return statementsOf(scope).flatMap((statement) => {
      const { type } = statement;
      if (type.endsWith("_definition")) return this.definition(statement, isClass);
      if (type === "type_alias_statement") return this.alias(statement);
      return isClass ? [] : this.variables(statement);
    });
  }

  /** The grammar lets a node run on over the comments that follow it. */
  codeSpan(node: Node): Span {
    let end = skipSpaceBack(this.text, node.endIndex);
    for (let comment = spanAt(this.comments, end - 1); comment; comment = spanAt(this.comments, end - 1)) {
      end = skipSpaceBack(this.text, comment.start);
    }
    return { start: node.startIndex, end };
  }

  /** A definition keeps the comments below its last statement for as long as they are indented as its body. */
  private definitionSpan(node: Node): Span {
    const span = this.codeSpan(node);
    const depth = indentAt(this.text, span.start).length;
    for (;;) {
      const comment = spanAt(this.comments, skipSpace(this.text, span.end));
      if (!comment) return span;
      if (startsLine(this.text, comment.start) && indentAt(this.text, comment.start).length <= depth) return span;
      span.end = comment.end;
    }
  }

  private definition(statement: Node, isMember: boolean): Declaration[] {
    const node = statement.childForFieldName("definition") ?? statement;
    const [name, block] = [node.childForFieldName("name"), node.childForFieldName("body")];
    const colon = node.children.find(({ type }) => type === ":");
    if (!name || !block || !colon) return [];
    const decorators = node === statement ? [] : statement.namedChildren.filter(({ type }) => type === "decorator");
    const span = this.definitionSpan(statement);
    const calling = decorators.filter(({ text }) => CALLING_DECORATOR.test(text)).map(spanOf);
    const base = {
      ...span,
      name: name.text,
      nameStart: name.startIndex,
      body: { start: this.bodyStart(colon.endIndex), end: span.end },
      signature: [...calling, { start: node.startIndex, end: colon.startIndex }],
    };
    if (node.type === "class_definition") {
      const fields = block.namedChildren.flatMap((member) => fieldShape(assignmentIn(member)));
      return [{ ...base, kind: "Class", signature: [...base.signature, ...fields], members: this.within(block, true) }];
    }
    this.checkParameters(node.childForFieldName("parameters"));
    const isOverload = decorators.some(({ text }) => /^@\s*(?:\w+\.)?overload\b/.test(text));
    return [{ ...base, kind: isMember ? "Method" : "Function", isOverload }];
  }

  /** A comment after the colon is the header's. */
  private bodyStart(colonEnd: number): number {
    const next = skipSpace(this.text, colonEnd);
    const comment = startsLine(this.text, next) ? undefined : spanAt(this.comments, next);
    return comment ? skipSpace(this.text, comment.end) : next;
  }

  private checkParameters(parameters: Node | null): void {
    if (!parameters?.text.includes("=")) return;
    let hasDefault = false;
    for (const { type, startIndex: offset } of parameters.namedChildren) {
      if (this.text[offset] === "*") return;
      if (type.endsWith("default_parameter")) hasDefault = true;
      else if (hasDefault && (type === "identifier" || type === "typed_parameter")) {
        this.problems.push({ offset, message: "A parameter without a default follows one with a default" });
      }
    }
  }

  private alias(statement: Node): Declaration[] {
    const [left, right] = [statement.childForFieldName("left"), statement.childForFieldName("right")];
    // The grammar also reads `type(x).y = z` as an alias.
    const name = left && /^\p{ID_Continue}+/u.exec(left.text)?.[0];
    if (!left || !right || !name) return [];
    const span = this.codeSpan(statement);
    return [{ ...span, name, nameStart: left.startIndex, kind: "Type", signature: [span], body: this.codeSpan(right) }];
  }

  private variables(statement: Node): Declaration[] {
    const assignment = assignmentIn(statement);
    if (!assignment) return [];
    const annotation = assignment.childForFieldName("type");
    const targets: Node[] = [];
    let value: Node | null = assignment;
    for (; value?.type === "assignment"; value = value.childForFieldName("right")) {
      targets.push(...boundNames(value.childForFieldName("left")));
    }
    const [first, ...alsoDeclares] = targets.map((target) => variableName(target, annotation?.text ?? ""));
    if (!first) return [];
    const span = this.codeSpan(statement);
    const signature = annotation ? [spanOf(annotation)] : [];
    const result = value?.type === "lambda" ? value.childForFieldName("body") : null;
    if (value && result) signature.push({ start: value.startIndex, end: result.startIndex });
    if (value && first.kind === "Type") signature.push(spanOf(value));
    const body = value ? this.codeSpan(result ?? value) : undefined;
    return [{ ...span, ...first, kind: result ? "Function" : first.kind, signature, body, alsoDeclares }];
  }
}

function variableName({ text: name, startIndex: nameStart }: Node, annotation: string): DeclaredName {
  if (/\bTypeAlias$/.test(annotation)) return { name, nameStart, kind: "Type" };
  const isConstant = /\bFinal\b/.test(annotation) || (name === name.toUpperCase() && name !== name.toLowerCase());
  return { name, nameStart, kind: isConstant ? "Constant" : "Variable" };
}

/** An annotated field is part of a class's shape: a data class's constructor is made from them. */
function fieldShape(assignment: Node | undefined): Span[] {
  const type = assignment?.childForFieldName("type");
  return assignment && type ? [{ start: assignment.startIndex, end: type.endIndex }] : [];
}
