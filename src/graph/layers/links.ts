import { addressOf, type EdgeKind, type Place } from "../../model/code.ts";

export interface LayerLink {
  to: Place;
  kind: EdgeKind;
  isExact: boolean;
  /** How many lines below the start of the use. */
  below?: number;
}

/** Links to rivals for one use. */
export function linksTo(places: readonly Place[], kind: EdgeKind, isExact = true): LayerLink[] {
  const distinct = new Map(places.map(({ path, name }) => [addressOf({ path, name }), { path, name }]));
  return [...distinct.values()].map((to) => ({ to, kind, isExact: isExact && distinct.size === 1 }));
}
