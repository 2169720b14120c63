// Calls without a receiver that declare something.
import { IMPORTED, READ } from "../../../facts/builder.ts";
import { callOf, declaration, functionOf, instanceOf, memberOf } from "../../../facts/expressions.ts";
import { type Expr, UNKNOWN } from "../../../facts/form.ts";
import { field, type PlainNode } from "../../../facts/plain-tree.ts";
import { TEST_CASE, TEST_GROUP } from "../idioms.ts";
import { blockValue } from "./calls.ts";
import { constant, type Holder, isConstant, type Walk } from "./constants.ts";
import { INHERITED, lend } from "./definitions.ts";
import { expression, variableKey } from "./expressions.ts";

/** Their methods never stand in for the tree's own, and a base from outside would make every later one doubtful. */
const CORE_MIXIN =
  /^(?:::)?(?:Comparable|Enumerable|Kernel|Singleton|Forwardable|MonitorMixin|ActiveSupport::Concern)$/;
const NAMES_CALLBACKS = /^(?:(?:before|after|around)_\w+|validate|helper_method)$/;
const RUNS_ON_INSTANCE = /^(?:before|after|around|setup|teardown)$/;

interface Macro {
  verb: string;
  node: PlainNode;
  args: PlainNode[];
  block?: PlainNode;
}

/** The name in `:name` or `"name"`, and where it stands. */
export function nameIn(
  { facts }: Walk,
  node: PlainNode | undefined,
): { name: string; start: number; end: number } | undefined {
  const content = node?.type === "string" && node.children.length === 1 ? node.children[0] : undefined;
  const span = node?.type === "simple_symbol" ? { start: node.start + 1, end: node.end } : content;
  return span && content?.type !== "interpolation"
    ? { name: facts.source(span), start: span.start, end: span.end }
    : undefined;
}

const returning = (result: Expr): Expr =>
  functionOf({ op: "signature", parameters: [{ op: "input", name: "", type: UNKNOWN, variadic: true }], result });

export function declareAttributes(walk: Walk, args: readonly PlainNode[], reads: boolean, writes: boolean): void {
  const { holder, definesStatic } = walk;
  for (const { name } of args.flatMap((argument) => nameIn(walk, argument) ?? [])) {
    const variable = memberOf(instanceOf(holder?.value ?? UNKNOWN), variableKey(`@${name}`, definesStatic));
    const names = [...(reads ? [name] : []), ...(writes ? [`${name}=`] : [])];
    for (const own of names)
      holder?.members.push(declaration("function", own, { value: returning(variable), static: definesStatic }));
  }
}

export function declareAlias({ holder, definesStatic }: Walk, name: string, old: string): Expr {
  const owner = holder?.value ?? UNKNOWN;
  const value = memberOf(definesStatic ? owner : instanceOf(owner), old);
  holder?.members.push(declaration("alias", name, { value, renames: true, static: definesStatic }));
  return value;
}

/** Tells whether the call was one of these, and so has been walked. */
export function readMacro(walk: Walk, macro: Macro): boolean {
  const { verb, args, block } = macro;
  if (/^require(?:_relative)?$|^autoload$/.test(verb)) return readRequire(walk, macro);
  if (walk.method !== undefined) return false;
  if (block && TEST_GROUP.test(verb) && args.length > 0) readGroup(walk, macro);
  else if (!walk.holder) return false;
  else if (block) return readBlockMacro(walk, walk.holder, macro);
  else return readClassMacro(walk, walk.holder, macro);
  return true;
}

function readRequire(walk: Walk, { verb, args }: Macro): boolean {
  const { facts } = walk;
  const file = nameIn(walk, args.at(-1));
  if (!file) return false;
  facts.use({ op: "module", specifier: verb === "require_relative" ? `./${file.name}` : file.name }, file, IMPORTED);
  facts.header.condition = `${facts.header.condition ?? ""} ${file.name.replace(/^.*\/|\.rb$/g, "")}`;
  return true;
}

function readClassMacro(walk: Walk, holder: Holder, { verb, args }: Macro): boolean {
  const { facts } = walk;
  const names = args.flatMap((argument) => nameIn(walk, argument) ?? []);
  const [first, second] = names;
  if (/^(?:include|prepend|extend)$/.test(verb))
    for (const argument of args.toReversed()) mixIn(walk, holder, verb, argument);
  else if (/^attr(?:_reader|_writer|_accessor)?$/.test(verb))
    declareAttributes(walk, args, verb !== "attr_writer", /writer|accessor/.test(verb));
  else if (/^(?:def_delegators?|delegate)$/.test(verb)) delegate(walk, holder, verb, args);
  else if (verb === "alias_method" && first && second)
    facts.use(declareAlias(walk, first.name, second.name), second, READ);
  else if (/^(?:private|protected|public|module_function|private_class_method|private_constant)$/.test(verb)) {
    const inner = { ...walk, holder: { ...holder, isModuleFunction: verb === "module_function" } };
    for (const argument of args) expression(inner, argument);
    const isListed = ({ name }: { name: string }): boolean => names.some((each) => each.name === name);
    const copies = verb === "module_function" ? holder.members.filter(isListed) : [];
    holder.members.push(...copies.map((member) => ({ ...member, static: true })));
  } else {
    for (const callback of NAMES_CALLBACKS.test(verb) ? names : [])
      facts.use(memberOf(instanceOf(holder.value), callback.name), callback, READ);
    return false;
  }
  return true;
}

/** `def_delegators :@target, :a, :b`, `def_delegator :@target, :a, :alias` or `delegate :a, :b, to: :target`. */
function delegate(walk: Walk, holder: Holder, verb: string, args: readonly PlainNode[]): void {
  const names = args.flatMap((argument) => nameIn(walk, argument) ?? []);
  const options = args.filter(({ type }) => type === "pair");
  const option = (key: string): PlainNode | undefined =>
    options.find((pair) => walk.facts.source(pair).startsWith(`${key}:`));
  const target = (verb === "delegate" ? nameIn(walk, field(option("to"), "value")) : names.shift())?.name;
  if (target === undefined || option("prefix")) return;
  const self = instanceOf(holder.value);
  const receiver = target.startsWith("@") ? memberOf(self, variableKey(target, false)) : callOf(memberOf(self, target));
  const alias = verb === "def_delegator" ? names.splice(1)[0]?.name : undefined;
  for (const at of names) {
    const value = walk.facts.use(memberOf(receiver, at.name), at, READ);
    holder.members.push(declaration("alias", alias ?? at.name, { value, renames: true }));
  }
}

function mixIn(walk: Walk, holder: Holder, verb: string, argument: PlainNode): void {
  if (CORE_MIXIN.test(walk.facts.source(argument))) return;
  const named = isConstant(argument) ? constant(walk, argument, INHERITED) : expression(walk, argument);
  if (verb === "extend" || walk.definesStatic) lend(holder, argument.type === "self" ? holder.value : named);
  else (verb === "include" ? holder.mixins : holder.prepended).unshift(named);
}

function readBlockMacro(walk: Walk, holder: Holder, { verb, args, block }: Macro): boolean {
  const defines = /^(?:let!?|subject!?|define_method)$/.test(verb);
  if (verb === "class_methods") expression({ ...walk, definesStatic: true }, field(block, "body"));
  else if (defines || TEST_CASE.test(verb) || RUNS_ON_INSTANCE.test(verb)) {
    const name = nameIn(walk, args[0])?.name;
    const inner = { ...walk, selfIsClass: walk.definesStatic, method: (defines && name) || "" };
    for (const argument of args) expression(walk, argument);
    const value = returning(callOf(blockValue(inner, block, UNKNOWN)));
    const names = defines ? [name ?? [], verb.startsWith("subject") ? "subject" : []].flat() : [];
    for (const own of names) holder.members.push(declaration("function", own, { value, static: walk.definesStatic }));
  } else return false;
  return true;
}

/** A group of tests is a class that derives from the group around it, and each case runs on an instance. */
function readGroup(walk: Walk, { node, args, block }: Macro): void {
  const { facts } = walk;
  const [subject] = args.map((argument) => expression(walk, argument));
  const symbol = facts.holderAt(node.start);
  const ordinal = facts.declarations.filter((each) => each.symbol === symbol).length;
  const name = `describe ${symbol} ${ordinal}`;
  const holder: Holder = { value: { op: "name", name }, members: [], mixins: [], prepended: [] };
  const declared = declaration("class", name, { symbol, members: holder.members, visibility: "file" });
  facts.declarations.push(declared);
  facts.scopes.within(() => {
    if (subject && isConstant(args[0]))
      facts.scopes.declare("described_class", { value: subject, fixed: true, imported: "renamed" });
    expression({ ...walk, holder, selfIsClass: true, definesStatic: false }, field(block, "body"));
  });
  if (subject && isConstant(args[0]) && !holder.members.some((member) => member.name === "subject")) {
    holder.members.push(declaration("function", "subject", { value: returning(instanceOf(subject)) }));
  }
  // What the runner itself gives a test is not known.
  declared.bases = [...holder.mixins, walk.holder?.value ?? UNKNOWN].map((each) => instanceOf(each));
}
