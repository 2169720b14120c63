// The calls that send HTTP requests, through a known library or through what may be a wrapper around one.
import type { Relay, Request, Sending, Text } from "../form.ts";
import { type Call, callAt, chainStart, isGroup, isKeyed, literalOf, optionOf, receiverOf } from "./phrases.ts";
import type { Source } from "./source.ts";
import { sketchOf, textOf } from "./texts.ts";
import type { Token } from "./tokens.ts";

const LIBRARY = /^(?:axios|requests|httpx|https?|ky|got|superagent|DefaultClient|httptest|reqwest|HTTParty|Faraday)$/;
const CLIENT_NAME = /client$|^\$?(?:api|http|request|agent|instance)$|api$|axios|restTemplate/i;
const MAKES_CLIENT = /^(?:(?:Async|Test|Http)?Client|Session|ClientSession|test_client|request|supertest)$/;
const VERB = /^(get|post|put|patch|delete|head|options)(?:Form|(?:FromJson|AsJson|String)?Async|For[A-Z]\w+)?$/i;
const PATH_PARAMETER = /path|ur[li]|endpoint|route|resource/i;

/** `"POST"`, `http.MethodPost` and `HttpMethod.POST` alike. */
export function methodNamed(token: Token | undefined): string | undefined {
  const word = token && (literalOf([token]) ?? (receiverOf(token) ? token.text : ""));
  return /^(?:Method)?(get|post|put|patch|delete|head|options)$/i.exec(word ?? "")?.[1]?.toUpperCase();
}

/** The base URL that an expression gives the client it makes. Undefined if it makes none. */
export function clientMadeBy(source: Source, last: Token | undefined): Text | undefined {
  const call = callAt(last);
  if (!call) return undefined;
  const base = optionOf(call.args, /^(?:base_?url|prefixUrl)$/i);
  const isOfLibrary = LIBRARY.test(call.receiver?.text ?? "") && /^(?:create|extend)$/.test(call.name.text);
  if (!isOfLibrary && !MAKES_CLIENT.test(call.name.text)) return undefined;
  if (base) return textOf(source, base);
  const isKnown = isOfLibrary || /^(?:requests|httpx|aiohttp)$/.test(call.receiver?.text ?? "");
  return isKnown || /test|request/i.test(call.name.text) ? [null] : undefined;
}

/** The base URL of a local client, made by an assignment or by `with … as`. */
function localClient(source: Source, receiver: Token): Text | undefined {
  if (receiver.kind !== "word") return clientMadeBy(source, receiver);
  const binding = source.bindingOf(receiver);
  if (binding) return clientMadeBy(source, binding.value().at(-1));
  let token = receiver.previous;
  for (let steps = 0; token && steps < 300; token = token.previous, steps++) {
    if (token.text === "as" && token.next?.text === receiver.text) return clientMadeBy(source, token.previous);
  }
  return source.typedClients().has(receiver.text) ? [null] : undefined;
}

export function isClient(source: Source, receiver: Token): boolean {
  if (LIBRARY.test(receiver.text) || /client$|^(?:request|\$)$/i.test(receiver.text)) return true;
  return source.bindingsNamed(receiver.text).some(({ value }, at) => at < 3 && clientMadeBy(source, value().at(-1)));
}

function methodText(source: Source, tokens: readonly Token[] | undefined): Text | undefined {
  if (!tokens) return undefined;
  const named = tokens.length <= 3 ? methodNamed(tokens.at(-1)) : undefined;
  return named ? [named] : textOf(source, tokens);
}

function looksLikePath(text: Text): boolean {
  return /^(?:\0?\/(?!\/)|https?:\/\/)\S*$/.test(sketchOf(text));
}

export function sendingOf(source: Source, call: Call): Sending | undefined {
  if (call.args.length === 0 || source.symbolAt(call.name.start)?.nameStart === call.name.start) return undefined;
  return requestOf(source, call) ?? relayOf(source, call);
}

function requestOf(source: Source, call: Call): Request | undefined {
  const { name, receiver, args } = call;
  const [first, second] = args[0]?.[0]?.text === "ctx" ? args.slice(1) : args;
  if (/^\$?fetch$/.test(name.text) && /^(?:window|globalThis|)$/.test(receiver?.text ?? "")) {
    const isSpelledOut = !second || (isGroup(second[0], "{") && !second[0].items.some(isSpread));
    const method = methodText(source, optionOf(args.slice(1), /^method$/)) ?? (isSpelledOut ? ["GET"] : undefined);
    return { method, url: textOf(source, first), isSure: true };
  }
  if (/^NewRequest(?:WithContext)?$/.test(name.text) && LIBRARY.test(receiver?.text ?? "")) {
    const [method, url] = args.slice(name.text === "NewRequest" ? 0 : 1);
    return { method: methodText(source, method), url: textOf(source, url), isSure: true };
  }
  if (name.text === "urlopen") return { url: textOf(source, first), isSure: true };
  const verb = VERB.exec(name.text)?.[1]?.toUpperCase();
  // Spring's MockMvc.
  if (verb && callAt(chainStart(name).parent)?.name.text === "perform")
    return { method: [verb], url: textOf(source, first), isSure: true };
  const isGeneral = name.text === "request" && args.length > 1 && receiver !== undefined && !isKeyed(second ?? []);
  const option = methodText(source, optionOf(args, /^method$/));
  const keyed = verb || option || name.text === "axios" ? optionOf(args, /^url$/) : undefined;
  const isDirect = name.text === "axios" && !receiver;
  if (!keyed && !isDirect && !(receiver && (verb || isGeneral))) return undefined;
  const isUrlFirst = !isGroup(first?.[0], "{") && !isKeyed(first ?? []) && (verb !== undefined || isDirect);
  const url = textOf(source, isUrlFirst ? first : (keyed ?? second));
  const method = verb ? [verb] : (option ?? (isDirect ? ["GET"] : methodText(source, first)));
  if (isDirect || LIBRARY.test(receiver?.text ?? "")) {
    const hasDefaults = /axios/.test(receiver?.text ?? name.text);
    // A project may give its own wrapper a library's name.
    return { method, url, client: hasDefaults ? [null] : undefined, isSure: true, relay: relayOf(source, call) };
  }
  const local = receiver && localClient(source, receiver);
  if (local) return { method, url, client: local, isSure: true };
  const isNamedSo = keyed !== undefined || CLIENT_NAME.test(receiver?.text ?? "");
  if (!looksLikePath(url) && !(isNamedSo && !isGeneral)) return undefined;
  const client = receiver && source.nameOf(receiver);
  const relay = relayOf(source, call);
  if (!client && !isNamedSo) return undefined;
  return { method, url, client: [client ?? null], isSure: false, isNamedSo, relay };
}

function isSpread({ text, previous }: Token): boolean {
  return text === "." && previous?.text === ".";
}

function relayOf(source: Source, { name, args }: Call): Relay | undefined {
  const leading = args.slice(0, 3).filter((arg) => !isKeyed(arg));
  const mayBePath = (arg: Token[]): boolean =>
    arg.some(({ parts }) => parts?.some((part) => typeof part === "string" && part.includes("/"))) ||
    (arg.length === 1 && PATH_PARAMETER.test(arg[0]?.text ?? ""));
  const callee = leading.some(mayBePath) && source.nameOf(name);
  if (!callee) return undefined;
  const texts = leading.map((arg) => methodText(source, arg) ?? [null]);
  const isPassedOn = /get|post|put|patch|del|request|fetch|send|call|^do|api|http/i.test(name.text);
  if (!texts.some((text) => looksLikePath(text) || (isPassedOn && takesPath(text)))) return undefined;
  return { callee, args: texts, method: methodText(source, optionOf(args, /^method$/)) };
}

/** Whether a URL ends with a parameter that is more than one of its segments. */
export function takesPath(url: Text): boolean {
  const at = url.findLastIndex((piece) => typeof piece === "object" && piece !== null && "parameter" in piece);
  const [before, after] = [sketchOf(url.slice(0, at)), sketchOf(url.slice(at + 1))];
  return (
    at >= 0 && !after.includes("/") && !before.includes("?") && /^(?:\0?\/(?:api\/)?(?:v\d\/)?|.*[^/]|)$/.test(before)
  );
}
