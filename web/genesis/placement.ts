// Where cards go that nobody has moved. Tasks flow from left to right.
import { useState } from "react";
import type { Part } from "../../src/brain/design/design.ts";
import type { Point } from "../../src/brain/design/positions.ts";
import type { Board } from "../../src/brain/design/studio.ts";
import type { Role } from "../../src/brain/project/modules.ts";
import { CARD, GRID, type Spot, snapped } from "./layout.ts";

type Card = Omit<Spot, "point">;

const BANDS: Role[][] = [["receptor"], ["neuron"], ["effector", "engram"]];
const [LEFT, COLUMN] = [16, 272];
/** Near the middle of an empty canvas. */
const MIDDLE = 144;
const [ROW, CROWDED_ROW] = [96, 72];
const ROOMY_ROWS = 5;

const bandOf = (role: Role): number => BANDS.findIndex((roles) => roles.includes(role));

export function freePoint(role: Role, spots: readonly Spot[]): Point {
  const x = spots.findLast((spot) => bandOf(spot.role) === bandOf(role))?.point[0] ?? LEFT + bandOf(role) * COLUMN;
  const isTaken = (y: number): boolean =>
    spots.some(({ point }) => Math.abs(point[0] - x) < CARD.width + GRID && Math.abs(point[1] - y) < CROWDED_ROW);
  let y = MIDDLE;
  while (isTaken(y)) y += GRID;
  return [x, y];
}

function cardsOf(parts: readonly Part[]): Card[] {
  const ids = new Set(parts.map(({ id }) => id));
  const outsiders = new Map(parts.flatMap(({ wires }) => wires.map(({ to, role }) => [to, role] as const)));
  return [
    ...parts.map((part) => ({ key: part.key, id: part.id, role: part.role, part })),
    ...[...outsiders].flatMap(([id, role]) => (ids.has(id) ? [] : { key: `#${id}`, id, role })),
  ];
}

/** Each comes after the first that is wired to it. */
function inOrderOfUse(cards: readonly Card[]): Card[] {
  const uses = (from: Card, { id }: Card): boolean => Boolean(from.part?.wires.some(({ to }) => to === id));
  const reached = new Set(cards.filter((card) => card.role === "receptor" || !cards.some((one) => uses(one, card))));
  for (const from of reached) for (const card of cards) if (uses(from, card)) reached.add(card);
  return [...new Set([...reached, ...cards])];
}

/** A long column is folded, so that the whole has about the shape of a screen. */
function laidOut(cards: readonly Card[]): [string, Point][] {
  const mostRows = Math.max(ROOMY_ROWS, Math.ceil(Math.sqrt(4.5 * cards.length)));
  const ordered = inOrderOfUse(cards);
  const columns = BANDS.flatMap((roles) => {
    const band = roles.flatMap((role) => ordered.filter((card) => card.role === role));
    const count = Math.max(1, Math.ceil(band.length / mostRows));
    const rows = Math.ceil(band.length / count);
    return Array.from({ length: count }, (_, at) => band.slice(at * rows, (at + 1) * rows));
  });
  const tallest = Math.max(...columns.map(({ length }) => length));
  const row = tallest > ROOMY_ROWS ? CROWDED_ROW : ROW;
  const middle = Math.max(MIDDLE, ((tallest - 1) * row) / 2);
  return columns.flatMap((column, across) =>
    column.map(({ key }, down): [string, Point] => [
      key,
      snapped([LEFT + across * COLUMN, middle + (down - (column.length - 1) / 2) * row]),
    ]),
  );
}

/** A card stays where it was first shown, so that a new wire moves nothing. */
export function useSpots(parts: readonly Part[], positions: Board["positions"]): Spot[] {
  const [shown] = useState(() => new Map<string, Point>());
  const cards = cardsOf(parts);
  const known = new Map([...shown, ...positions]);
  const points = cards.some(({ key }) => known.has(key)) ? known : new Map(laidOut(cards));
  const spots = cards.flatMap((card) => {
    const point = points.get(card.key);
    return point ? { ...card, point } : [];
  });
  for (const card of cards) if (!points.has(card.key)) spots.push({ ...card, point: freePoint(card.role, spots) });
  for (const { key, point } of spots) shown.set(key, point);
  return spots;
}
