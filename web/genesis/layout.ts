// The geometry of the canvas: cards, and the curves between them.
import type { Part } from "../../src/brain/design/design.ts";
import type { Point } from "../../src/brain/design/positions.ts";
import type { Role } from "../../src/brain/project/modules.ts";

export const CARD = { width: 184, height: 48 };
export const GRID = 8;

const SMALLEST = { width: 760, height: 400 };

/** With no `part`, it is only named by a wire: another process may host it. */
export interface Spot {
  key: string;
  id: string;
  role: Role;
  part?: Part;
  point: Point;
}

export interface Wire {
  from: Spot;
  to: Spot;
}

export const snapped = (point: Point): Point =>
  point.map((value) => Math.max(0, Math.round(value / GRID) * GRID)) as Point;

export function wiresOf(spots: readonly Spot[]): Wire[] {
  return spots.flatMap((from) =>
    spots.filter(({ id }) => from.part?.wires.some(({ to }) => to === id)).map((to) => ({ from, to })),
  );
}

export function sizeOf(spots: readonly Spot[]): { width: number; height: number } {
  return {
    width: Math.max(SMALLEST.width, ...spots.map(({ point }) => point[0] + CARD.width + GRID)),
    height: Math.max(SMALLEST.height, ...spots.map(({ point }) => point[1] + CARD.height + GRID)),
  };
}

export const outletOf = ({ point: [x, y] }: Spot): Point => [x + CARD.width, y + CARD.height / 2];
const inletOf = ({ point: [x, y] }: Spot): Point => [x, y + CARD.height / 2];

interface Curve {
  path: string;
  middle: Point;
}

/** `out` and `back` are how far it goes sideways as it leaves, and as it arrives. */
function curve([x1, y1]: Point, [x2, y2]: Point, out: number, back: number): Curve {
  return {
    path: `M${x1} ${y1}C${x1 + out} ${y1} ${x2 - back} ${y2} ${x2} ${y2}`,
    middle: [(x1 + x2) / 2 + (3 * (out - back)) / 8, (y1 + y2) / 2],
  };
}

export function curveTo(from: Spot, end: Point): Curve {
  const start = outletOf(from);
  const reach = end[0] > start[0] ? Math.max(40, (end[0] - start[0]) / 2) : 110;
  return curve(start, end, reach, reach);
}

/** Between cards in one column it goes round their left side, and so crosses none of them. */
export function curveOf({ from, to }: Wire): Curve {
  const [start, end] = [inletOf(from), inletOf(to)];
  const drop = end[1] - start[1];
  if (Math.abs(end[0] - start[0]) >= CARD.width) return curveTo(from, end);
  const reach = Math.min(90, 36 + Math.abs(drop) / 6);
  return curve([start[0], start[1] + Math.sign(drop) * 12], end, -reach, reach);
}

export function spotAt(spots: readonly Spot[], [x, y]: Point): Spot | undefined {
  return spots.findLast(
    ({ point: [left, top] }) => x >= left - GRID && x <= left + CARD.width && y >= top && y <= top + CARD.height,
  );
}
