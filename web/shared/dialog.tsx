import { type ReactNode, useLayoutEffect, useRef } from "react";
import { Refusal } from "./states.tsx";

interface DialogProps {
  label: string;
  className?: string;
  onClose(): void;
  children: ReactNode;
}

/** Open for as long as it is rendered. The browser keeps the focus inside, and gives it back afterwards. */
export function Dialog({ label, className, onClose, children }: DialogProps): ReactNode {
  const ref = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => {
    const dialog = ref.current;
    dialog?.showModal();
    return () => dialog?.close();
  }, []);
  return (
    <dialog ref={ref} className={className} aria-label={label} closedby="any" onCancel={onClose}>
      {children}
    </dialog>
  );
}

interface ConfirmProps extends Omit<DialogProps, "className"> {
  verb: string;
  work: { isPending: boolean; error: Error | null };
  onConfirm(): void;
}

export function Confirm({ label, verb, work, onConfirm, onClose, children }: ConfirmProps): ReactNode {
  return (
    <Dialog label={label} onClose={onClose}>
      <div className="dialog-form stack">
        <h2>{label}</h2>
        <p className="prose muted">{children}</p>
        <Refusal error={work.error} />
        <div className="row">
          <span className="grow" />
          <button type="button" className="button" onClick={onClose}>
            Cancel
          </button>
          <button type="button" className="button primary" disabled={work.isPending} onClick={onConfirm}>
            {verb}
          </button>
        </div>
      </div>
    </Dialog>
  );
}
