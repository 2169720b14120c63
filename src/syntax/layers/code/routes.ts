// The routes that a file declares: by calls on a router, and by decorators or annotations on handlers.
import type { Holder, Route, Text } from "../form.ts";
import { type Call, callAt, chainStart, isFunction, isGroup, isKeyed, isMark, literalOf, optionOf } from "./phrases.ts";
import { isClient, methodNamed } from "./requests.ts";
import type { Routers } from "./routers.ts";
import type { Source } from "./source.ts";
import { sketchOf, textOf } from "./texts.ts";
import type { Token } from "./tokens.ts";

const ANY_METHOD =
  /^(?:all|Any|any|Handle|HandleFunc|Handler|HandlerFunc|Method|MethodFunc|on|add_url_rule|add_api_route)$/;
const ANNOTATES = /^(?:route|Route|api_route|RequestMapping|Path|Controller)$/;

function verbOf(name: string): string | undefined {
  return /^(?:Map|Http)?(get|post|put|patch|delete|head|options)(?:Mapping)?$/i.exec(name)?.[1]?.toUpperCase();
}

function methodsIn(tokens: readonly Token[] = []): string[] {
  const all = tokens.flatMap((token) => (token.kind === "group" ? token.items : token));
  return all.flatMap((token) => methodNamed(token) ?? []);
}

function isAnnotation(name: Token): boolean {
  const { previous, parent } = chainStart(name);
  const isAttribute = !previous && isGroup(parent, "[") && (parent.startsLine || isMark(parent.previous, "#"));
  return isMark(previous, "@") || isAttribute;
}

/** Undefined for a call that declares no route. */
export function routesOf(source: Source, routers: Routers, call: Call): Route[] | undefined {
  const verb = verbOf(call.name.text);
  if (!verb && !ANY_METHOD.test(call.name.text) && !ANNOTATES.test(call.name.text)) return undefined;
  if (isAnnotation(call.name)) return annotated(source, routers, call, verb);
  if (!call.receiver) return undefined;
  if (call.name.text === "route") return byMethodCalls(source, routers, call);
  const route = verb || ANY_METHOD.test(call.name.text) ? registered(source, routers, call, verb) : undefined;
  return route && [route];
}

/** `self.path == "/quote"` in a method such as `do_POST`. */
export function comparedRoutes(source: Source): Route[] {
  return source.tokens.flatMap((token): Route[] => {
    const handler = token.text === "path" && isMark(token.next, "==", "!=") ? source.symbolAt(token.start) : undefined;
    const method = /^do_([A-Z]+)$/.exec(handler?.name ?? "")?.[1];
    const [path] = token.next?.next?.parts ?? [];
    if (!handler || !method || typeof path !== "string") return [];
    return [{ methods: [method], path: [path], handlers: [handler.qualifiedName] }];
  });
}

function annotated(source: Source, routers: Routers, call: Call, verb: string | undefined): Route[] {
  const { name, receiver, args } = call;
  const handler = source.symbolAt(name.start);
  // `@patch("module.name")` is a test's mock.
  const isMock = name.text === "patch" && !/^(?:\/|$)/.test(literalOf(args[0]) ?? "/");
  if (!handler || isMock || handler.kind === "Class") return [];
  const given = args.find((arg) => !isKeyed(arg)) ?? optionOf(args, /^(?:path|value|rule)$/);
  const listed = methodsIn(optionOf(args, /^methods?$/));
  const usual = name.text.endsWith("route") ? ["GET"] : [];
  const path = [...classPrefix(source, name, receiver), "/", ...(given ? textOf(source, given) : [])];
  const methods = verb ? [verb] : listed.length > 0 ? listed : usual;
  return [{ on: routers.at(receiver), methods, path, handlers: [handler.qualifiedName] }];
}

/** From an annotation on the class around a handler. */
function classPrefix(source: Source, name: Token, receiver: Token | undefined): Text {
  const owner = receiver ? undefined : source.symbols[source.symbolAt(name.start)?.parent ?? -1];
  if (!owner) return [];
  const head = source.text.slice(owner.start, owner.nameStart);
  const prefix = /\b(?:RequestMapping|Route|Path|Controller)\((?:\w+\s*=\s*)?["']([^"']*)/.exec(head)?.[1] ?? "";
  return [prefix.replace("[controller]", owner.name.replace(/Controller$/, "").toLowerCase())];
}

/** `.route("/x", get(list).post(add))` */
function byMethodCalls(
  source: Source,
  routers: Routers,
  { args: [path, rest = []], receiver }: Call,
): Route[] | undefined {
  const routes = rest.flatMap((token): Route[] => {
    const inner = callAt(token);
    const verb = inner && verbOf(inner.name.text);
    if (!verb || isFunction(rest)) return [];
    const handlers = handlersIn(source, inner.args[0] ?? [token]);
    return [{ on: routers.at(receiver), methods: [verb], path: textOf(source, path), handlers }];
  });
  return routes.length > 0 ? routes : undefined;
}

function registered(source: Source, routers: Routers, call: Call, verb: string | undefined): Route | undefined {
  const { name, receiver, args } = call;
  const leading = verb || args.length < 3 ? [] : methodsIn(args[0]);
  const positional = args.slice(leading.length > 0 ? 1 : 0).filter((arg) => !isKeyed(arg));
  const handler =
    optionOf(args.filter(isKeyed), /^(?:view_func|endpoint)$/) ??
    positional.at(handlerPosition(source, positional.length));
  if (!handler || !receiver || (name.text === "on" && leading.length === 0)) return undefined;
  const isChained = verb !== undefined && handler === positional[0] && followsPath(receiver);
  if (isChained || (verb && followsPath(receiver) && positional[0]?.[0]?.kind !== "string")) {
    return { on: routers.at(receiver), methods: [verb], path: [], handlers: handlersIn(source, handler) };
  }
  if (handler === positional[0] || handler.at(-1)?.kind === "string" || isGroup(handler[0], "{")) return undefined;
  const text = textOf(source, positional[0]);
  const [, pattern, rest] = /^(?:([A-Z]+) +)?([\s\S]*)$/.exec(typeof text[0] === "string" ? text[0] : "") ?? [];
  const path = typeof text[0] === "string" ? [rest ?? "", ...text.slice(1)] : text;
  const isRouter = routers.isRouter(receiver) || (name.text === verb && !isClient(source, receiver));
  const isPath = /^\0?\//.test(sketchOf(path)) || isRouter;
  if (!isPath || !(isRouter || !verb || actsAsRoute(source, call, handler))) return undefined;
  const later = callAt(call.group.next?.next?.next);
  const listed = later?.name.text === "Methods" ? later.group.items : optionOf(args, /^methods$/);
  const methods = [verb ?? pattern ?? [], leading, methodsIn(listed)].flat();
  // For a `ServeMux`, a pattern that ends in a slash takes all that is under it.
  const isSubtree = /^Handle(?:Func)?$/.test(name.text) && leading.length === 0 && sketchOf(path).endsWith("/");
  if (isSubtree && (routers.isRouter(handler.at(-1)) || callAt(handler.at(-1))?.name.text === "StripPrefix"))
    return undefined;
  const on = receiver.text === "http" ? undefined : routers.at(receiver);
  return { on, methods, path: isSubtree ? [...path, "*"] : path, handlers: handlersIn(source, handler) };
}

/** Middleware comes before the handler, except in Echo. */
function handlerPosition({ text }: Source, count: number): number {
  return count > 2 && text.lastIndexOf("labstack/echo", 3000) >= 0 ? 1 : -1;
}

/** Whether this is a link of `route("/x").get(list).post(add)`. */
function followsPath(receiver: Token): boolean {
  let call = callAt(receiver);
  for (let steps = 0; call && steps < 10 && (verbOf(call.name.text) || call.name.text === "all"); steps++) {
    call = callAt(call.receiver);
  }
  return call?.name.text === "route" && call.args.length === 1;
}

/** `x.get("/path", y)` is a route or a request. A route is given a function, and its result is not used. */
function actsAsRoute(source: Source, { name, receiver, group }: Call, handler: readonly Token[]): boolean {
  if (!receiver || isClient(source, receiver)) return false;
  if (isFunction(handler) || name.text.startsWith("Map") || receiver.text === "Route") return true;
  const first = chainStart(name);
  const isStatement = !first.previous || first.startsLine || isMark(first.previous, ";");
  const isUnused = isStatement && first.parent?.text !== "(" && !isMark(group.next, ".");
  return isUnused && /^(?:r|e|g|app|mux|server|v\d)$|rout|group/i.test(receiver.text);
}

/** The innermost name that is handed over, then the wrappers around it, then the place of the route itself. */
function handlersIn(source: Source, expression: readonly Token[]): Holder[] {
  const handlers: Holder[] = [source.placeAt(expression[0]?.start ?? 0)];
  let tokens: readonly Token[] | undefined = expression;
  for (let steps = 0; tokens && steps < 8; steps++) {
    if (isFunction(tokens)) return handlers.slice(-1);
    const last: Token | undefined = tokens.at(-1);
    const call = callAt(last);
    const isBound = call && /^(?:bind|as_view)$/.test(call.name.text);
    const word = isBound ? call.receiver : (call?.name ?? last);
    const name = word && source.nameOf(word);
    if (name) handlers.unshift(name);
    tokens = isBound
      ? undefined
      : call?.args.findLast(([first]) => first?.kind === "word" && !/^(?:\d|true$|false$|nil$)/.test(first.text));
  }
  return handlers;
}
