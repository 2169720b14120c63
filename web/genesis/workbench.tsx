// The palette, the canvas, the trial under it and the inspector beside it.
import { type ReactNode, useState } from "react";
import { KINDS, type KindName } from "../../src/brain/design/kinds.ts";
import type { Point } from "../../src/brain/design/positions.ts";
import type { Board, Edited } from "../../src/brain/design/studio.ts";
import type { TrialReport } from "../../src/brain/project/trial.ts";
import { Drawing } from "./drawing.tsx";
import { FunctionEditor, useEditing } from "./function-editor.tsx";
import { Guide, Inspector } from "./inspector.tsx";
import { cardOf, focusSoon, useKeys } from "./keys.ts";
import { KIND_NAMES, Naming, Palette } from "./palette.tsx";
import { freePoint, useSpots } from "./placement.ts";
import type { Act, Change } from "./project.ts";
import { TrialPanel } from "./trial.tsx";

interface WorkbenchProps {
  board: Board;
  trial: TrialReport | undefined;
  /** Like `act`, but it throws a refusal, for a dialog to show. */
  change(wanted: Change): Promise<Partial<Edited>>;
  act: Act;
  onRun(): void;
  /** Laid over the canvas. */
  children: ReactNode;
}

export function Workbench({ board, trial, change, act, onRun, children }: WorkbenchProps): ReactNode {
  // In an array a new id gives a new key, so the choice also holds the ids that it has been given since.
  const [selected, setSelected] = useState<{ key: string; ids: string[] }>();
  const [placing, setPlacing] = useState<{ kind: KindName; point?: Point }>();
  const [editing, setEditing] = useEditing(board.root);
  const [unsaved, setUnsaved] = useState<Board["positions"]>();
  const spots = useSpots(board.parts, unsaved ?? board.positions);
  const part =
    board.parts.find(({ key }) => key === selected?.key) ??
    board.parts.find(({ id, path }) => selected?.ids.includes(id) && selected.key.startsWith(`${path}#`));

  const expectId = (id: string): void => {
    if (selected && !board.parts.some((one) => one.id === id)) setSelected({ ...selected, ids: [...selected.ids, id] });
  };

  // All are saved, so that those which were laid out for the person stay where they are.
  const move = async (key: string, point: Point): Promise<void> => {
    const positions = [...new Map(spots.map((spot) => [spot.key, spot.point])).set(key, point)];
    setUnsaved(positions);
    if (await act({ verb: "move", positions })) setUnsaved((now) => (now === positions ? undefined : now));
  };

  const place = async ({ kind, point }: NonNullable<typeof placing>, id: string): Promise<void> => {
    const { placed = "" } = await change({ verb: "place", kind, id });
    void move(placed, point ?? freePoint(KINDS[kind].role, spots));
    setPlacing(undefined);
    setSelected({ key: placed, ids: [] });
    focusSoon(cardOf(placed));
  };

  const select = (key: string, isByKeyboard: boolean): void => {
    if (key !== part?.key) setSelected({ key, ids: [] });
    if (isByKeyboard) focusSoon(".inspector input");
  };

  const stepBack = (): void => {
    if (document.activeElement?.matches(".node, body")) setSelected(undefined);
    else focusSoon(cardOf(part?.key));
  };

  useKeys(
    new Map([
      ...KIND_NAMES.map((kind, at) => [`${at + 1}`, () => setPlacing({ kind })] as const),
      ["u", () => void act({ verb: "undo" })],
      ["y", () => void act({ verb: "redo" })],
      ["r", onRun],
      ["t", () => focusSoon("#task")],
      ["escape", stepBack],
    ]),
  );

  return (
    <div className="workbench" data-tried={(trial && (trial.state !== "stopped" || trial.output !== "")) || undefined}>
      <Palette onPlace={(kind) => setPlacing({ kind })} />
      <div className="stage">
        <Drawing
          spots={spots}
          selected={part?.key}
          act={act}
          onSelect={select}
          onMove={move}
          onPlace={(kind, point) => setPlacing({ kind, point })}
        />
        {children}
      </div>
      <aside className="inspector" aria-label="Inspector">
        {part ? (
          <Inspector
            key={selected?.key}
            part={part}
            parts={board.parts}
            act={act}
            onEditFunction={(was) =>
              setEditing({ part: { key: part.key, id: part.id, path: part.path }, was, code: was })
            }
            onRename={expectId}
          />
        ) : (
          <Guide />
        )}
      </aside>
      {trial && <TrialPanel trial={trial} parts={board.parts} chosen={part} />}
      {placing && (
        <Naming kind={placing.kind} onName={(id) => place(placing, id)} onClose={() => setPlacing(undefined)} />
      )}
      {editing && (
        <FunctionEditor
          {...editing}
          onType={(code) => setEditing({ ...editing, code })}
          onSave={() => change({ verb: "rewrite", key: editing.part.key, was: editing.was, code: editing.code })}
          onClose={() => setEditing(undefined)}
        />
      )}
    </div>
  );
}
