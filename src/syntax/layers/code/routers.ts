// Which router an expression stands for, and how routers hang on one another.
import { unique } from "../../../model/collections.ts";
import type { Mount, Router, Text } from "../form.ts";
import {
  type Call,
  callAt,
  expressionFrom,
  isFunction,
  isGroup,
  isKeyed,
  isMark,
  optionOf,
  receiverOf,
} from "./phrases.ts";
import type { Source } from "./source.ts";
import { sketchOf, textOf } from "./texts.ts";
import type { Token } from "./tokens.ts";

const MAKES_APP = /^(?:express|Hono|OpenAPIHono|FastAPI|Flask|Quart|[fF]astify|NewServeMux|NewRouter|NewMux)$/;
const MAKES_PART = /^(?:Router|APIRouter|Blueprint)$/;
const MAKES_GROUP = /^(?:Group|basePath|PathPrefix|MapGroup|route|Route)$/;
const GIVES_ITS_RECEIVER =
  /^(?:With|Use|use|Subrouter|routes|route|get|post|put|patch|delete|all|on|Methods|StrictSlash)$/;
const MOUNTS = /^(?:use|route|Mount|mount|nest|Handle|include_router|register_blueprint|register)$/;
const ROUTER_TYPE = /Router|Group$|^Engine$|Mux$|^Hono$|^Express$|^FastAPI$|^Flask$|^Blueprint$|^IRoutes$/;
const ANY_SIGN =
  /[rR]out|Group|Mux|[mM]ount|[bB]lueprint|Hono|^(?:use|nest|register|express|gin|echo|fiber|[fF]astify|Flask|FastAPI|StripPrefix)$/;
const DEEPEST = 100;

export class Routers {
  readonly mounts: Mount[] = [];
  private readonly source: Source;
  private readonly known = new Map<Token, Router | undefined>();
  private slots = 0;

  constructor(source: Source) {
    this.source = source;
  }

  /** Whether the expression that ends with `last` is seen to be a router in this file. */
  isRouter(last: Token | undefined, depth = 0): boolean {
    if (!last || depth > DEEPEST) return false;
    if (isGroup(last, "{")) return ROUTER_TYPE.test(last.previous?.text ?? "");
    const call = callAt(last);
    if (call) return makesRouter(call) || this.isDerived(call, depth);
    if (last.kind !== "word") return false;
    if (this.groupingAround(last)) return true;
    const local = receiverOf(last) ? undefined : this.source.bindingOf(last);
    const typed = local ? undefined : this.source.parameterOf(last)?.tokens;
    if (typed) return typed.some(({ text }) => ROUTER_TYPE.test(text));
    const ends = (local ? [local] : this.source.bindingsNamed(last.text).slice(0, 3)).map((one) => one.value().at(-1));
    return ends.some((end) => end?.kind === "group" && end.end <= last.start && this.isRouter(end, depth + 20));
  }

  /** The router that the expression ending with `last` would be, if it is one. */
  at(last: Token | undefined, depth = 0): Router | undefined {
    if (!last || depth > DEEPEST) return undefined;
    if (!this.known.has(last)) {
      const call = callAt(last);
      this.known.set(last, call ? this.made(call, depth + 1) : this.named(last, depth + 1));
    }
    return this.known.get(last);
  }

  /** Notes every way in which this file hands a router on: mounting, naming, passing, returning and exporting it. */
  findMounts(): void {
    const { source } = this;
    if (!source.tokens.some(({ kind, text }) => kind === "word" && ANY_SIGN.test(text))) return;
    for (const call of source.calls()) if (!this.mountBy(call)) this.passIn(call);
    for (const { target, value } of source.bindings()) {
      const last = value().at(-1);
      if (last?.kind !== "group" || isFunction(value()) || !this.isRouter(last)) continue;
      const symbol = source.symbolAt(target.start);
      const of = symbol?.nameStart === target.start ? symbol.qualifiedName : source.nameOf(target);
      if (of !== undefined) this.join({ of }, this.at(last));
    }
    for (const token of source.tokens) if (token.kind === "word") this.handOut(token);
  }

  /** After `return`, `export default` or `module.exports =`. */
  private handOut(word: Token): void {
    const isExport = word.text === "default" || (word.text === "exports" && isMark(word.next, "="));
    if (!isExport && word.text !== "return") return;
    const given = expressionFrom(word.text === "exports" ? word.next?.next : word.next);
    const child = !isFunction(given) && this.isRouter(given.at(-1)) ? this.at(given.at(-1)) : undefined;
    const holders = unique([this.source.placeAt(word.start), ...(isExport ? [""] : [])]);
    if (child) for (const of of holders) this.mounts.push({ child, parent: { of }, prefix: [], isHandedOut: true });
  }

  private isDerived({ name, receiver, args }: Call, depth: number): boolean {
    if (MAKES_GROUP.test(name.text) && args[0]?.[0]?.kind === "string") return receiver !== undefined;
    return (MAKES_GROUP.test(name.text) || GIVES_ITS_RECEIVER.test(name.text)) && this.isRouter(receiver, depth + 1);
  }

  private named(last: Token, depth: number): Router | undefined {
    const { source } = this;
    if (last.kind !== "word") return last.kind === "group" ? this.fresh(last) : undefined;
    const name = source.nameOf(last);
    if (name) return { of: name };
    const [binding, grouping] = [source.bindingOf(last), this.groupingAround(last)];
    if (grouping && grouping.group.start > (binding?.target.start ?? -1)) return this.at(grouping.group, depth);
    if (binding) return this.at(binding.value().at(-1), depth);
    const parameter = source.parameterOf(last);
    return parameter && { of: source.placeAt(last.start), slot: parameter.position };
  }

  private made(call: Call, depth: number): Router | undefined {
    const { name, receiver, args, group } = call;
    if (makesRouter(call)) {
      const child = this.fresh(group);
      const prefix = optionOf(args, /^(?:url_)?prefix$/);
      const isPart = MAKES_PART.test(name.text) || undefined;
      if (prefix || isPart) this.mounts.push({ child, prefix: prefix ? textOf(this.source, prefix) : [], isPart });
      return child;
    }
    if (MAKES_GROUP.test(name.text) && receiver && (name.text !== "route" || args.length === 1)) {
      const child = this.fresh(group);
      const parent = this.at(receiver, depth) ?? { ...this.fresh(group), slot: -1 };
      this.hang(child, parent, isFunction(args[0]) || !args[0] ? [] : textOf(this.source, args[0]));
      return child;
    }
    if (GIVES_ITS_RECEIVER.test(name.text) && receiver) return this.at(receiver, depth);
    if (name.text === "StripPrefix") return this.at(args.at(-1)?.at(-1), depth);
    const of = this.source.nameOf(name.text === "require" ? (args[0]?.[0] ?? name) : name);
    return of && { of };
  }

  /** The call `Route("/x", func(r Router) {…})` whose callback declares this name. */
  private groupingAround(word: Token): Call | undefined {
    if (receiverOf(word)) return undefined;
    for (let group = word.parent, steps = 0; group && steps < DEEPEST; group = group.parent, steps++) {
      const call = /^(?:Route|Group)$/.test(group.previous?.text ?? "") ? callAt(group) : undefined;
      const callback = call?.args.at(-1);
      if (isFunction(callback) && callback?.[1]?.items[0]?.text === word.text) return call;
    }
    return undefined;
  }

  private mountBy({ name, receiver, args, group }: Call): boolean {
    const { source } = this;
    const last = args.at(-1);
    if (name.text === "Route" && args.length === 2 && !isFunction(last)) {
      const of = last?.at(-1) && source.nameOf(last.at(-1) as Token);
      this.hang(of && { of, slot: 0 }, this.at(group), []);
      return true;
    }
    if (!MOUNTS.test(name.text) || !receiver) return false;
    const positional = args.filter((arg) => !isKeyed(arg) && !isGroup(arg[0], "{"));
    const option = optionOf(args, /^(?:url_)?prefix$/);
    const lead = positional.length > 1 && !option ? textOf(source, positional[0]) : undefined;
    const isPrefix =
      lead && (/^\0?\/|^$/.test(sketchOf(lead)) || /prefix|path|base|api/i.test(positional[0]?.at(-1)?.text ?? ""));
    const mounted = positional.at(-1);
    const isStripped = callAt(mounted?.at(-1))?.name.text === "StripPrefix";
    if (name.text === "Handle" && !isStripped && !this.isRouter(mounted?.at(-1))) return false;
    const isLikely = isPrefix || option || /_/.test(name.text) || this.isRouter(receiver);
    if (!isLikely || isFunction(mounted)) return false;
    const stripped = name.text === "Handle" ? callAt(mounted?.at(-1))?.args[0] : undefined;
    const given = option ? textOf(source, option) : isPrefix && name.text !== "Handle" ? lead : [];
    const prefix = isStripped && stripped ? textOf(source, stripped) : given;
    const [child, parent] = [this.at(mounted?.at(-1)), this.at(receiver) ?? { ...this.fresh(group), slot: -1 }];
    const replaces = (option && name.text === "register_blueprint") || undefined;
    if (child) this.mounts.push({ child, parent, prefix, replaces });
    if (child && name.text === "register") this.hang({ of: child.of, slot: 0 }, parent, prefix);
    return true;
  }

  private passIn({ name, args }: Call): void {
    if (this.source.symbolAt(name.start)?.nameStart === name.start) return;
    for (const [slot, arg] of args.entries()) {
      const of = !isFunction(arg) && this.isRouter(arg.at(-1)) && this.source.nameOf(name);
      if (of) this.hang({ of, slot }, this.at(arg.at(-1)), []);
    }
  }

  private hang(child: Router | undefined, parent: Router | undefined, prefix: Text): void {
    if (child && parent) this.mounts.push({ child, parent, prefix });
  }

  /** Makes a name stand for the router that it is given. Names are bound before any route is read. */
  private join(name: Router, value: Router | undefined): void {
    if (typeof value?.slot === "string") Object.assign(value, { slot: undefined }, name);
    else this.hang(name, value, []);
  }

  private fresh({ start }: Token): Router {
    return { of: this.source.placeAt(start), slot: `v${this.slots++}` };
  }
}

function makesRouter({ name, receiver }: Call): boolean {
  if (/^(?:New|Default|new)$/.test(name.text))
    return /^(?:gin|echo|fiber|httprouter|Router)$/.test(receiver?.text ?? "");
  return MAKES_APP.test(name.text) || MAKES_PART.test(name.text);
}
