// What can be placed, and the question of its name.
import { type FormEvent, Fragment, type ReactNode, useState } from "react";
import { KINDS, type KindName } from "../../src/brain/design/kinds.ts";
import { Dialog } from "../shared/dialog.tsx";
import { ROLES, Shape } from "../shared/participant.tsx";
import { Refusal } from "../shared/states.tsx";

/** What a drag from the palette carries. */
export const KIND_TYPE = "application/x-cosm-kind";

/** Each has the key of its number. */
export const KIND_NAMES = Object.keys(KINDS) as KindName[];

export function Palette({ onPlace }: { onPlace(kind: KindName): void }): ReactNode {
  return (
    <nav className="palette" aria-label="Place a participant">
      {KIND_NAMES.map((kind, at) => {
        const { role, label, summary } = KINDS[kind];
        const isFirst = KIND_NAMES.findIndex((other) => KINDS[other].role === role) === at;
        return (
          <Fragment key={kind}>
            {isFirst && <h2 className="muted small">{ROLES[role].name}s</h2>}
            <button
              type="button"
              className="row"
              title={summary}
              aria-keyshortcuts={`${at + 1}`}
              draggable
              onDragStart={({ dataTransfer }) => dataTransfer.setData(KIND_TYPE, kind)}
              onClick={() => onPlace(kind)}
            >
              <Shape of={role} size={20} />
              <span className="grow clip">{label}</span>
              <kbd>{at + 1}</kbd>
            </button>
          </Fragment>
        );
      })}
    </nav>
  );
}

interface NamingProps {
  kind: KindName;
  onName(id: string): Promise<void>;
  onClose(): void;
}

export function Naming({ kind, onName, onClose }: NamingProps): ReactNode {
  const { role, summary } = KINDS[kind];
  const [id, setId] = useState("");
  const [state, setState] = useState<{ isPending?: true; error?: Error }>({});
  const label = `New ${ROLES[role].name}`;
  const submit = (event: FormEvent): void => {
    event.preventDefault();
    setState({ isPending: true });
    onName(id.trim()).catch((error) => setState({ error }));
  };
  return (
    <Dialog label={label} onClose={onClose}>
      <form className="dialog-form stack" onSubmit={submit}>
        <div className="row">
          <Shape of={role} size={32} />
          <div>
            <h2>{label}</h2>
            <p className="muted small">{summary}. It gets a module of its own.</p>
          </div>
        </div>
        <input
          className="field"
          aria-label="Name"
          placeholder="Its name"
          spellCheck={false}
          value={id}
          onChange={({ target }) => setId(target.value)}
        />
        <Refusal error={state.error ?? null} />
        <div className="row">
          <span className="grow" />
          <button type="button" className="button" onClick={onClose}>
            Cancel
          </button>
          <button type="submit" className="button primary" disabled={!id.trim() || state.isPending}>
            Place
          </button>
        </div>
      </form>
    </Dialog>
  );
}
