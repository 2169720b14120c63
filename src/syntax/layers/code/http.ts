import type { LayerFacts, Sending, Text } from "../form.ts";
import { sendingOf, takesPath } from "./requests.ts";
import { Routers } from "./routers.ts";
import { comparedRoutes, routesOf } from "./routes.ts";
import type { Source } from "./source.ts";

export function readHttp(source: Source, facts: LayerFacts): void {
  const routers = new Routers(source);
  routers.findMounts();
  for (const call of source.calls()) {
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

function urlsOf(sending: Sending): Text[] {
  return "url" in sending ? [sending.url] : sending.args;
}

function saysSomething(url: Text): boolean {
  return !takesPath(url) && url.some((piece) => typeof piece === "string" || (piece !== null && "packed" in piece));
}
