// Which changes to a symbol its users must follow.
import { moduleOf } from "../graph/modules.ts";
import type { Place } from "../model/code.ts";
import type { Change } from "../model/shapes.ts";

/** A `#` may be in a path as well as in a name, so each place that an address could mean is given. */
export function placesAt(address: string): Place[] {
  const cuts = [...address.matchAll(/#/g)].map(({ index }) => index);
  return [
    ...cuts.map((at) => ({ path: address.slice(0, at), name: address.slice(at + 1) })),
    { path: address, name: "" },
  ];
}

/** What a change does to the symbol's users, if anything. */
export function breakOf({ op, path, address, from, signature_changed }: Change): string | undefined {
  if (!address) return undefined;
  if (op === "removed" || op === "renamed") return `is ${op}`;
  if (op === "moved" && placesAt(from ?? "").every((old) => moduleOf(old.path) !== moduleOf(path))) return "is moved";
  return signature_changed ? "has a new signature" : undefined;
}
