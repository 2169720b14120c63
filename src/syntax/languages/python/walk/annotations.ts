import { AS_TYPE, type FactBuilder, type Usage } from "../../../facts/builder.ts";
import { builtin, firstOf, functionOf, instanceOf, unionOf } from "../../../facts/expressions.ts";
import { type Expr, NOTHING, type Parameter, PLAIN, UNKNOWN } from "../../../facts/form.ts";
import { field, type PlainNode } from "../../../facts/plain-tree.ts";
import { expression } from "./expressions.ts";

/** The local that holds the type of `self` throughout a class. */
export const SELF = "self type";

const SEQUENCES = `List Sequence MutableSequence Iterable Iterator Collection Set MutableSet AbstractSet FrozenSet Deque deque
  Generator AsyncIterable AsyncIterator AsyncGenerator Reversible Queue WeakSet ValuesView KeysView`;
const MAPPINGS =
  "Dict Mapping MutableMapping DefaultDict defaultdict OrderedDict ChainMap WeakValueDictionary WeakKeyDictionary";

/** Known by their last name alone, however they are imported. A class of the tree by that name comes first. */
const STANDARD_TYPES = new Map(
  Object.entries({
    list: SEQUENCES,
    dict: MAPPINGS,
    "0awaitable": "Awaitable Future Task",
    "0holder": "ContextVar ref ReferenceType",
    "0manager": "ContextManager AsyncContextManager AbstractContextManager AbstractAsyncContextManager",
  }).flatMap(([type, names]) => names.split(/\s+/).map((name) => [name, type])),
);
const SPECIAL_FORMS = /^(?:Optional|Union|Callable|[Tt]ype|[Tt]uple|list|dict|set|Annotated|Literal)$/;
const LONGEST_QUOTED = 200;

export function lastName(facts: FactBuilder, node: PlainNode | undefined): string {
  const name = node?.type === "attribute" ? field(node, "attribute") : node;
  return name?.type === "identifier" ? facts.source(name) : "";
}

/** Whether the right side of an assignment can only be a type. */
export function isTypeExpression(facts: FactBuilder, node: PlainNode): boolean {
  const name = node.type === "subscript" ? lastName(facts, node.children[0]) : "";
  return SPECIAL_FORMS.test(name) || STANDARD_TYPES.has(name);
}

export function annotation(facts: FactBuilder, node: PlainNode | undefined, usage = AS_TYPE): Expr {
  return node ? facts.nested(() => readAnnotation(facts, node, usage), UNKNOWN) : UNKNOWN;
}

function readAnnotation(facts: FactBuilder, node: PlainNode, usage: Usage): Expr {
  const [head, ...rest] = node.children;
  switch (node.type) {
    case "none":
      return NOTHING;
    case "string":
      return annotation(facts, parseQuoted(facts, node));
    case "type":
    case "union_type":
    case "binary_operator":
    case "parenthesized_expression":
      return unionOf(
        node.children.filter((child) => child.field !== "operator").map((child) => annotation(facts, child)),
      );
    case "subscript":
    case "generic_type": {
      const written = rest.flatMap((child) => (child.type === "type_parameter" ? child.children : child));
      return generic(facts, head, written, usage);
    }
    default: {
      const name = lastName(facts, node);
      const named = expression(facts, node, usage);
      if (name === "Self") return facts.scopes.find(SELF)?.value ?? UNKNOWN;
      if (name === "Any" || (name === "object" && usage === AS_TYPE)) return UNKNOWN;
      return /^(?:str|int|float|bool|bytes)$/.test(name) ? PLAIN : instanceOf(named);
    }
  }
}

function generic(facts: FactBuilder, head: PlainNode | undefined, written: readonly PlainNode[], usage: Usage): Expr {
  const name = lastName(facts, head);
  const named = expression(facts, head, usage);
  const bare = written.map((node) => (node.type === "type" ? (node.children[0] ?? node) : node));
  if (name === "Callable") {
    const inputs = bare[0]?.type === "list" ? bare[0].children : [];
    const parameters = inputs.map((node): Parameter => ({ op: "input", name: "", type: annotation(facts, node) }));
    return functionOf({ op: "signature", parameters, result: annotation(facts, bare[1]) });
  }
  const isValue = (at: number): boolean => name === "Literal" || (name === "Annotated" && at > 0);
  const args = bare.map((node, at) => (isValue(at) ? expression(facts, node) : annotation(facts, node)));
  const [first = UNKNOWN] = args;
  if (name === "Optional" || name === "Union") return unionOf(args);
  if (/^(?:Annotated|ClassVar|Final|Required|NotRequired|InitVar|Literal)$/.test(name)) return first;
  if (name === "Type" || name === "type") return { op: "classOf", of: first };
  if (name === "Tuple" || name === "tuple")
    return bare[1]?.type === "ellipsis" ? builtin("tuple", first) : { op: "tuple", items: args };
  if (name === "Coroutine") return builtin("0awaitable", args[2] ?? UNKNOWN);
  const standard = STANDARD_TYPES.get(name);
  return standard ? firstOf(instanceOf(named, args), builtin(standard, ...args)) : instanceOf(named, args);
}

/** Reads a quoted annotation into the nodes that it would have had without its quotes. */
function parseQuoted(facts: FactBuilder, string: PlainNode): PlainNode | undefined {
  const content = string.children.find(({ type }) => type === "string_content");
  const text = content ? facts.source(content) : "";
  if (!content || !/^[\p{ID_Continue}\s.,|[\]]+$/u.test(text) || /\w\s+\w/.test(text)) return undefined;
  const tokens = [...text.matchAll(/\.\.\.|\p{ID_Continue}+|\S/gu)].slice(0, LONGEST_QUOTED);
  let at = 0;
  const take = (token: string): boolean => tokens[at]?.[0] === token && ++at > 0;
  const nodeOf = (type: string, children: PlainNode[]): PlainNode => ({
    type,
    field: undefined,
    children,
    start: children[0]?.start ?? content.start,
    end: children.at(-1)?.end ?? content.start,
  });

  function word(): PlainNode {
    const { 0: token = "", index = 0 } = tokens[at++] ?? {};
    const type =
      token === "None" ? "none" : /^(?!True$|False$)[\p{ID_Start}_]/u.test(token) ? "identifier" : "ellipsis";
    return {
      ...nodeOf(type, []),
      start: content ? content.start + index : 0,
      end: content ? content.start + index + token.length : 0,
    };
  }
  function items(): PlainNode[] {
    const found: PlainNode[] = [];
    while (at < tokens.length && !take("]")) if (!take(",")) found.push(type());
    return found;
  }
  function type(): PlainNode {
    let node = take("[") ? nodeOf("list", items()) : word();
    while (take("."))
      node = nodeOf("attribute", [
        { ...node, field: "object" },
        { ...word(), field: "attribute" },
      ]);
    if (take("[")) node = nodeOf("subscript", [node, ...items()]);
    return take("|") ? nodeOf("union_type", [node, type()]) : node;
  }
  return type();
}
