// The canvas: cards that are dragged, and wires that are drawn from a card's outlet to another card.
import { Lock, X } from "lucide-react";
import {
  type ComponentProps,
  type DragEvent,
  type KeyboardEvent,
  type PointerEvent,
  type ReactNode,
  type SyntheticEvent,
  useRef,
  useState,
} from "react";
import { type KindName, kindNamed, socketBetween, socketsOf } from "../../src/brain/design/kinds.ts";
import type { Point } from "../../src/brain/design/positions.ts";
import { Canvas } from "../shared/canvas.tsx";
import { ParticipantCard, ROLES } from "../shared/participant.tsx";
import {
  CARD,
  curveOf,
  curveTo,
  GRID,
  outletOf,
  type Spot,
  sizeOf,
  snapped,
  spotAt,
  type Wire,
  wiresOf,
} from "./layout.ts";
import { KIND_TYPE } from "./palette.tsx";
import type { Act } from "./project.ts";

interface DrawingProps {
  spots: Spot[];
  selected: string | undefined;
  act: Act;
  onSelect(key: string, isByKeyboard: boolean): void;
  onMove(key: string, point: Point): void;
  onPlace(kind: KindName, point: Point): void;
}

/** `from` and `to` are the pointer's. */
interface Drag {
  verb: "move" | "wire";
  spot: Spot;
  from: Point;
  to: Point;
}

/** With more, those of other cards fade while one is chosen. */
const FEW_WIRES = 12;

const STEPS = new Map<string, Point>([
  ["ArrowLeft", [-1, 0]],
  ["ArrowRight", [1, 0]],
  ["ArrowUp", [0, -1]],
  ["ArrowDown", [0, 1]],
]);

const movedPoint = ({ spot: { point }, from, to }: Drag): Point =>
  snapped([point[0] + to[0] - from[0], point[1] + to[1] - from[1]]);

const canWire = (from: Spot, to: Spot): boolean =>
  from.key !== to.key && to.part !== undefined && socketBetween(from.role, to.role) !== undefined;

const looseCurve = ({ spot, to }: Drag, target: Spot | undefined): { path: string } =>
  target && canWire(spot, target) ? curveOf({ from: spot, to: target }) : curveTo(spot, to);

function canUnwire({ from: { part, role }, to }: Wire): boolean {
  return !part?.read_only && !part?.settings[socketBetween(role, to.role)?.name ?? ""]?.computed;
}

/** The canvas would take these for panning. */
const keepFromCanvas = (event: SyntheticEvent): void => event.stopPropagation();

function noteOf({ part, role }: Spot): string {
  if (!part) return "Not in this project";
  const label = role === "neuron" || role === "engram" ? undefined : kindNamed(part.kind)?.label;
  return label ? `${ROLES[role].name} · ${label}` : ROLES[role].name;
}

function WireLine({ wire, isLit, act }: { wire: Wire; isLit: boolean; act: Act }): ReactNode {
  const { from, to } = wire;
  const { path, middle } = curveOf(wire);
  return (
    <div className="wire" data-tone={ROLES[to.role].tone} data-lit={isLit || undefined}>
      <svg role="img" aria-label={`${from.id} to ${to.id}`}>
        <path className="wire-reach" d={path} />
        <path d={`${path}m-7 -4l6 4l-6 4`} />
      </svg>
      {canUnwire(wire) && (
        <button
          type="button"
          tabIndex={-1}
          title={`Unwire ${from.id} from ${to.id}`}
          style={{ left: middle[0], top: middle[1] }}
          onClick={() => act({ verb: "unwire", key: from.key, to: to.id })}
        >
          <X />
        </button>
      )}
    </div>
  );
}

export function Drawing({ spots: still, selected, act, onSelect, onMove, onPlace }: DrawingProps): ReactNode {
  const world = useRef<HTMLDivElement>(null);
  const [drag, setDrag] = useState<Drag>();
  const size = sizeOf(still);
  const spots = still.map((spot) =>
    drag?.verb === "move" && drag.spot.key === spot.key ? { ...spot, point: movedPoint(drag) } : spot,
  );
  const wires = wiresOf(spots);
  const aimedAt = drag?.verb === "wire" ? spotAt(spots, drag.to) : undefined;

  const pointOf = ({ clientX, clientY }: PointerEvent | DragEvent): Point => {
    const { left = 0, top = 0, width = size.width } = world.current?.getBoundingClientRect() ?? {};
    return [((clientX - left) * size.width) / width, ((clientY - top) * size.width) / width];
  };

  const drop = (ended: Drag): void => {
    const { verb, spot, to } = ended;
    const target = spotAt(spots, to);
    if (verb === "move" && String(movedPoint(ended)) !== String(spot.point)) onMove(spot.key, movedPoint(ended));
    if (verb === "wire" && target && target.key !== spot.key) void act({ verb: "wire", key: spot.key, to: target.id });
  };

  const dragging = (verb: Drag["verb"], spot: Spot): ComponentProps<"button"> => ({
    onMouseDownCapture: keepFromCanvas,
    onTouchStartCapture: keepFromCanvas,
    onPointerDown(event): void {
      if (event.button !== 0) return;
      event.currentTarget.setPointerCapture(event.pointerId);
      setDrag({ verb, spot, from: pointOf(event), to: pointOf(event) });
    },
    onPointerMove: (event) => drag && setDrag({ ...drag, to: pointOf(event) }),
    onPointerUp: (event) => drag && drop({ ...drag, to: pointOf(event) }),
    onLostPointerCapture: () => setDrag(undefined),
  });

  const press = (event: KeyboardEvent, { key, part, point: [x, y] }: Spot): void => {
    if ((event.key === "Delete" || event.key === "Backspace") && part) void act({ verb: "remove", key });
    const step = STEPS.get(event.key);
    if (!step || event.altKey) return;
    event.preventDefault();
    keepFromCanvas(event);
    const far = GRID * (event.shiftKey ? 8 : 2);
    onMove(key, snapped([x + step[0] * far, y + step[1] * far]));
  };

  const place = (event: DragEvent): void => {
    const kind = event.dataTransfer.getData(KIND_TYPE);
    const [x, y] = pointOf(event);
    event.preventDefault();
    if (kindNamed(kind)) onPlace(kind as KindName, snapped([x - CARD.width / 2, y - CARD.height / 2]));
  };

  return (
    <section className="drawing" aria-label="Design" onDragOver={(event) => event.preventDefault()} onDrop={place}>
      <Canvas label="Participants" {...size}>
        <div ref={world} className="world" data-crowded={(selected && wires.length > FEW_WIRES) || undefined}>
          {wires.map((wire) => (
            <WireLine
              key={`${wire.from.key} ${wire.to.key}`}
              wire={wire}
              isLit={wire.from.key === selected || wire.to.key === selected}
              act={act}
            />
          ))}
          {spots.map((spot) => (
            <button
              key={spot.key}
              type="button"
              className="node"
              aria-label={`${ROLES[spot.role].name} ${spot.id}`}
              aria-current={spot.key === selected || undefined}
              data-key={spot.key}
              data-aim={drag?.verb === "wire" ? (canWire(drag.spot, spot) ? spot === aimedAt : "no") : undefined}
              style={{ ...CARD, left: spot.point[0], top: spot.point[1] }}
              onClick={({ detail }) => onSelect(spot.key, detail === 0)}
              onKeyDownCapture={(event) => press(event, spot)}
              {...dragging("move", spot)}
            >
              <ParticipantCard of={spot.part ? spot.role : "outsider"} name={spot.id} note={noteOf(spot)}>
                {spot.part?.read_only && <Lock className="muted" aria-label="Read-only" />}
              </ParticipantCard>
            </button>
          ))}
          {spots
            .filter(({ part }) => part && !part.read_only && socketsOf(part).length > 0)
            .map((spot) => (
              <button
                key={spot.key}
                type="button"
                className="outlet"
                tabIndex={-1}
                title={`Drag a wire from ${spot.id}`}
                data-tone={ROLES[spot.role].tone}
                style={{ left: outletOf(spot)[0], top: outletOf(spot)[1] }}
                {...dragging("wire", spot)}
              />
            ))}
          {drag?.verb === "wire" && (
            <div className="wire loose" data-tone="accent" data-lit>
              <svg aria-hidden="true">
                <path d={looseCurve(drag, aimedAt).path} />
              </svg>
            </div>
          )}
        </div>
      </Canvas>
    </section>
  );
}
