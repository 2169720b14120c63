import { useMutation } from "@tanstack/react-query";
import { type KeyboardEvent, type ReactNode, useState } from "react";
import type { Part } from "../../src/brain/design/design.ts";
import { ApiError } from "../shared/api.ts";
import { Dialog } from "../shared/dialog.tsx";
import { Notice, Refusal } from "../shared/states.tsx";

interface FunctionEditorProps {
  part: Part;
  was: string;
  onSave(code: string): Promise<unknown>;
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
export function FunctionEditor({ part, was, onSave, onClose }: FunctionEditorProps): ReactNode {
  const [code, setCode] = useState(was);
  const [opening, setOpening] = useState(0);
  const saving = useMutation({ mutationFn: () => onSave(code), onSuccess: onClose });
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
          onChange={({ target }) => setCode(target.value)}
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
