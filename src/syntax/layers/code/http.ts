import type { LayerFacts, Sending, Text } from "../form.ts";
import { type Call, callAt, isGroup, isKeyed, isMark, itemsOf, literalOf, splitAt } from "./phrases.ts";
import { sendingOf, takesPath } from "./requests.ts";
import { Routers } from "./routers.ts";
import { comparedRoutes, routesOf } from "./routes.ts";
import type { Source } from "./source.ts";

export function readHttp(source: Source, facts: LayerFacts): void {
  const routers = new Routers(source);
  routers.findMounts();
  for (const call of source.calls().flatMap(readingsOf)) {
    const routes = routesOf(source, routers, call);
    if (routes) facts.routes.push(...routes);
    const sending = routes ? undefined : sendingOf(source, call);
    if (!sending) continue;
    const position = source.positionOf(call.name.start);
    if (urlsOf(sending).some(takesPath))
      facts.wrappers.push({ place: position.place, field: source.propertyAround(call.name)?.name, sending });
    if (urlsOf(sending).some(saysSomething)) facts.uses.push({ ...position, type: "request", sending });
  }
  facts.routes.push(...comparedRoutes(source));
  facts.mounts = routers.mounts;
}

/** One call for each path that its first argument lists or chooses between. */
function readingsOf(call: Call): Call[] {
  const [first = [], ...rest] = call.args;
  const [head] = first;
  const inner = head?.text === "new" && callAt(first.at(-1));
  if (inner && inner.name.text === "Request") return [{ ...call, args: [...inner.args, ...rest] }];
  const listed = first.length === 1 && (isGroup(head, "[") || isGroup(head, "{")) ? itemsOf(head) : [];
  const chosen = splitAt(first, (token) => isMark(token, "?", ":"));
  const isList = listed.length > 0 && listed.every((item) => literalOf(item)?.startsWith("/"));
  const paths = isList ? listed : chosen.length === 3 && !isKeyed(first) ? chosen.slice(1) : [];
  return paths.length > 0 ? paths.map((path) => ({ ...call, args: [path, ...rest] })) : [call];
}

function urlsOf(sending: Sending): Text[] {
  return "url" in sending ? [sending.url] : sending.args;
}

function saysSomething(url: Text): boolean {
  return !takesPath(url) && url.some((piece) => typeof piece === "string" || (piece !== null && "packed" in piece));
}
