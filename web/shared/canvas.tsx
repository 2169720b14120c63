// A surface that pans and zooms. Moving it sets one transform and renders nothing.
import { select } from "d3-selection";
import { zoom, zoomIdentity } from "d3-zoom";
import { Maximize, Minus, Plus } from "lucide-react";
import { type ReactNode, useLayoutEffect, useRef } from "react";
import { IconButton } from "./basics.tsx";

interface CanvasProps {
  label: string;
  width: number;
  height: number;
  /** Within a page that scrolls, the wheel zooms only with Ctrl. */
  isEmbedded?: boolean;
  children: ReactNode;
}

interface Controls {
  fit(): void;
  scale(factor: number): void;
}

const MARGIN = 44;
const STEP = 1.3;
const LARGEST_FIT = 1.1;
const PANS = new Map([
  ["ArrowLeft", [60, 0]],
  ["ArrowRight", [-60, 0]],
  ["ArrowUp", [0, 60]],
  ["ArrowDown", [0, -60]],
]);

function attach(frame: HTMLElement, world: HTMLElement, isEmbedded: boolean, signal: AbortSignal): Controls {
  const selection = select(frame);
  // A page keeps the foot of a full canvas for its legend.
  const foot = isEmbedded ? 0 : 44;
  let isMoved = false;
  const behaviour = zoom<HTMLElement, unknown>()
    .scaleExtent([0.15, 2.5])
    .clickDistance(4)
    .filter(
      (event) =>
        !event.button && (!isEmbedded || event.type === "mousedown" || event.ctrlKey || event.touches?.length > 1),
    )
    // During a gesture the browser moves one picture, and draws it sharp again afterwards.
    .on("start end", ({ type }) => {
      world.style.willChange = type === "start" ? "transform" : "";
    })
    .on("zoom", ({ transform: { x, y, k } }) => {
      isMoved = true;
      world.style.transform = `translate(${x}px, ${y}px) scale(${k})`;
    });
  selection.call(behaviour).on("dblclick.zoom", null);

  function fit(): void {
    const [width, height] = [frame.clientWidth, frame.clientHeight];
    const [across, down] = [world.offsetWidth, world.offsetHeight];
    const k = Math.max(0.15, Math.min(LARGEST_FIT, (width - MARGIN) / across, (height - MARGIN - foot) / down));
    behaviour.transform(
      selection,
      zoomIdentity.translate((width - k * across) / 2, (height - foot - k * down) / 2).scale(k),
    );
    isMoved = false;
  }

  function pan(event: KeyboardEvent): void {
    const [x, y] = PANS.get(event.key) ?? [];
    if (x === undefined || y === undefined || event.altKey) return;
    event.preventDefault();
    behaviour.translateBy(selection, x, y);
  }

  function reveal({ target }: FocusEvent): void {
    if (!(target instanceof HTMLElement) || !target.matches(":focus-visible")) return;
    const [box, view] = [target.getBoundingClientRect(), frame.getBoundingClientRect()];
    if (box.left < view.left || box.right > view.right || box.top < view.top || box.bottom > view.bottom)
      behaviour.translateTo(selection, target.offsetLeft + target.offsetWidth / 2, target.offsetTop);
  }

  const sizes = new ResizeObserver(() => isMoved || fit());
  for (const element of [frame, world]) sizes.observe(element);
  frame.addEventListener("keydown", pan, { signal });
  frame.addEventListener("focusin", reveal, { signal });
  signal.addEventListener("abort", () => sizes.disconnect());
  fit();
  return { fit, scale: (factor) => behaviour.scaleBy(selection, factor) };
}

/** It keeps all in view until the person moves it. */
export function Canvas({ label, width, height, isEmbedded = false, children }: CanvasProps): ReactNode {
  const [frame, world] = [useRef<HTMLElement>(null), useRef<HTMLDivElement>(null)];
  const controls = useRef<Controls>(null);
  useLayoutEffect(() => {
    const ending = new AbortController();
    if (frame.current && world.current)
      controls.current = attach(frame.current, world.current, isEmbedded, ending.signal);
    return () => ending.abort();
  }, [frame, world, isEmbedded]);
  return (
    <div className="canvas">
      <section ref={frame} className="canvas-window" aria-label={label}>
        <div ref={world} className="canvas-world" style={{ width, height }}>
          {children}
        </div>
      </section>
      <div className="canvas-controls card">
        <IconButton icon={Minus} label="Zoom out" onClick={() => controls.current?.scale(1 / STEP)} />
        <IconButton icon={Plus} label="Zoom in" onClick={() => controls.current?.scale(STEP)} />
        <IconButton icon={Maximize} label="Fit to view" onClick={() => controls.current?.fit()} />
      </div>
    </div>
  );
}
