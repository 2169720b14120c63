import { useEffect } from "react";

const WITH_CONTROL: Record<string, string> = { z: "u", "shift z": "y", y: "y" };

/** Single keys, which do nothing while a person is typing or a dialog is open. Ctrl-Z counts as U, and a redo as Y. */
export function useKeys(actions: Map<string, () => void>): void {
  useEffect(() => {
    const press = (event: KeyboardEvent): void => {
      const { target, ctrlKey, metaKey, altKey, shiftKey, repeat } = event;
      const typed = event.key.toLowerCase();
      const key = ctrlKey || metaKey ? (WITH_CONTROL[shiftKey ? `shift ${typed}` : typed] ?? "") : typed;
      const isTyping = target instanceof Element && target.matches("input:not([type=checkbox]), textarea, select");
      const action = actions.get(key);
      if (!action || altKey || repeat || (isTyping && key !== "escape") || document.querySelector("dialog")) return;
      event.preventDefault();
      action();
    };
    addEventListener("keydown", press);
    return () => removeEventListener("keydown", press);
  }, [actions]);
}

/** Once the page has drawn what was just chosen. */
export function focusSoon(selector: string): void {
  setTimeout(() => document.querySelector<HTMLElement>(selector)?.focus());
}

export const cardOf = (key: string | undefined): string => (key ? `.node[data-key="${CSS.escape(key)}"]` : ".node");
