import type { LayerFacts } from "../../syntax/layers/form.ts";
import { tagHolderKey, tagReaderKey } from "../resolve/keys.ts";

/**
 * What files offer to others, and are looked up by. Routes and schemas are one topic each, since a mount or a
 * migration anywhere may change any of them. The price is that such a change has all their users linked again.
 */
export const TOPICS = {
  routes: "routes",
  schema: "schema",
  variable: (name: string): string => `variable ${name}`,
  service: (name: string): string => `service ${name}`,
  message: (name: string): string => `message ${name}`,
};

export function topicsOf({ routes, mounts, schema, settings, servers, rpcs, messages }: LayerFacts): string[] {
  return [
    ...(routes.length + mounts.length > 0 ? [TOPICS.routes] : []),
    ...(schema.length > 0 ? [TOPICS.schema] : []),
    ...settings.map(({ variable }) => TOPICS.variable(variable)),
    ...[...servers, ...rpcs].map(({ service }) => TOPICS.service(service)),
    ...messages.map(({ name }) => TOPICS.message(name)),
  ];
}

/** Offers something on the topic. */
export const holderKey = (topic: string): number => tagHolderKey(`@layers ${topic}`);

/** Asked what is offered on the topic. */
export const readerKey = (topic: string): number => tagReaderKey(`@layers ${topic}`);

/** Read the constants, clients or wrappers of a file, or resolved a name as that file would. */
export const valuesKey = (path: string): number => tagReaderKey(`@values ${path}`);

/** Resolved a name in this language, perhaps from a file in another. */
export const languageKey = (id: string): number => tagReaderKey(`@language ${id}`);

/** Has any fact about layers. */
export const ANY_LAYER_KEY = tagHolderKey("@layers");
