import { useMutation } from "@tanstack/react-query";
import { type KeyboardEvent, type ReactNode, useState } from "react";
import type { Part } from "../../src/brain/design/design.ts";
import { ApiError } from "../shared/api.ts";
import { Dialog } from "../shared/dialog.tsx";
import { Notice, Refusal } from "../shared/states.tsx";
import { stored } from "../shared/stored.ts";

export interface Editing {
  part: Pick<Part, "key" | "id" | "path">;
  was: string;
  code: string;
}

/** The browser keeps what is typed, so that it outlasts a reload and a restart of Genesis. */
export function useEditing(project: string): [Editing | undefined, (editing: Editing | undefined) => void] {
  const kept = stored(`cosm.genesis.editing.${project}`);
  const [editing, setEditing] = useState<Editing | undefined>(() => JSON.parse(kept.get() || "null") ?? undefined);
  const isTyped = (one?: Editing): boolean => one?.code !== one?.was;
  const set = (next: Editing | undefined): void => {
    setEditing(next);
    // An editor that was only opened leaves what another tab has typed.
    if (isTyped(next) || isTyped(editing)) kept.set(isTyped(next) ? JSON.stringify(next) : "");
  };
  return [editing, set];
}

interface FunctionEditorProps extends Editing {
  onType(code: string): void;
  onSave(): Promise<unknown>;
  onClose(): void;
}

/** Typing by way of the browser keeps its own undo. */
function keepIndentation(event: KeyboardEvent<HTMLTextAreaElement>): void {
  const { value, selectionStart } = event.currentTarget;
  const line = value.slice(0, selectionStart).split("\n").at(-1) ?? "";
  const deeper = /[{([]$/.test(line) ? (/^[\t ]+/m.exec(value)?.[0] ?? "  ") : "";
  if (document.execCommand("insertText", false, `\n${/^[\t ]*/.exec(line)?.[0]}${deeper}`)) event.preventDefault();
}

/** What was typed stays until it is saved or discarded: a stray Escape or click does not lose it. */
export function FunctionEditor({ part, was, code, onType, onSave, onClose }: FunctionEditorProps): ReactNode {
  const [opening, setOpening] = useState(0);
  const saving = useMutation({ mutationFn: onSave, onSuccess: onClose });
  const label = `The function of ${part.id}`;
  const press = (event: KeyboardEvent<HTMLTextAreaElement>): void => {
    if (event.key === "Escape" && code !== was) event.preventDefault();
    if (event.key !== "Enter" || event.nativeEvent.isComposing) return;
    if (event.ctrlKey || event.metaKey) saving.mutate();
    else keepIndentation(event);
  };
  return (
    <Dialog
      key={opening}
      label={label}
      className="editor"
      onClose={code === was ? onClose : () => setOpening(opening + 1)}
    >
      <div className="dialog-form stack">
        <div className="row">
          <h2 className="grow clip">{label}</h2>
          <code className="muted clip">{part.path}</code>
        </div>
        <textarea
          className="field"
          aria-label="Code"
          wrap="off"
          spellCheck={false}
          value={code}
          onChange={({ target }) => onType(target.value)}
          onKeyDown={press}
        />
        {saving.error instanceof ApiError && saving.error.code === "stale" ? (
          <Notice tone="bad">
            <strong>The function was changed in its file meanwhile, and is left as it is there.</strong> Copy what you
            need from here, and open it again.
          </Notice>
        ) : (
          <Refusal error={saving.error} />
        )}
        <div className="row">
          <span className="grow muted small">
            <kbd>Ctrl</kbd> <kbd>Enter</kbd> saves. The rest of the module stays as it is.
          </span>
          <button type="button" className="button" onClick={onClose}>
            {code === was ? "Close" : "Discard"}
          </button>
          <button type="button" className="button primary" disabled={saving.isPending} onClick={() => saving.mutate()}>
            Save
          </button>
        </div>
      </div>
    </Dialog>
  );
}
