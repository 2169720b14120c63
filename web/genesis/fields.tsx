// A setting as a field. It is written when it is left, or on Enter, and follows the file until it is typed in.
import { type ChangeEvent, type KeyboardEvent, type ReactNode, useState } from "react";
import type { Reading } from "../../src/brain/design/design.ts";
import type { Setting, SettingType, Value } from "../../src/brain/design/kinds.ts";

interface TextFieldProps {
  label: string;
  text: string;
  placeholder?: string;
  hasLines?: boolean;
  onCommit(text: string): Promise<boolean>;
}

export function TextField({ label, text, placeholder, hasLines, onCommit }: TextFieldProps): ReactNode {
  const [draft, setDraft] = useState<{ text: string; isSent?: true; isRefused?: true }>();
  const commit = async (): Promise<void> => {
    if (!draft || draft.isSent) return;
    const sent = { ...draft, isSent: true } as const;
    setDraft(sent);
    const isDone = draft.text === text || (await onCommit(draft.text));
    setDraft((now) => (now !== sent ? now : isDone ? undefined : { ...sent, isRefused: true }));
  };
  const Field = hasLines ? "textarea" : "input";
  return (
    <Field
      className="field"
      aria-label={label}
      aria-invalid={draft?.isRefused}
      placeholder={placeholder}
      spellCheck={false}
      value={draft?.text ?? text}
      onChange={({ target }: ChangeEvent<{ value: string }>) => setDraft({ text: target.value })}
      onBlur={commit}
      onKeyDown={({ key }: KeyboardEvent) => {
        if (key === "Enter" && !hasLines) void commit();
        if (key === "Escape") setDraft(undefined);
      }}
    />
  );
}

/** What is no number is sent as it is, for the server to say so. */
function valueIn(text: string, type: SettingType): Value | undefined {
  if (type === "names") return text.split(/[\s,]+/).filter(Boolean);
  if (type === "words") return text.split("\n").filter(Boolean);
  if (text.trim() === "") return undefined;
  return type === "count" && Number.isFinite(Number(text)) ? Number(text) : text.trim();
}

export function Computed({ code }: { code: string }): ReactNode {
  return (
    <p className="computed muted small">
      <code>{code}</code> is more than a plain value, so change it in the module.
    </p>
  );
}

interface SettingFieldProps {
  setting: Setting;
  reading: Reading;
  onSet(value: Value | undefined): Promise<boolean>;
}

export function SettingField({ setting, reading: { value, computed }, onSet }: SettingFieldProps): ReactNode {
  const { label, type, placeholder } = setting;
  if (type === "flag" && !computed) {
    return (
      <label className="row setting wide">
        <input type="checkbox" checked={value === true} onChange={({ target }) => onSet(target.checked || undefined)} />
        {label}
      </label>
    );
  }
  return (
    <div className={type === "count" && !computed ? "setting" : "setting wide"}>
      <span className="muted small">{label}</span>
      {computed ? (
        <Computed code={computed} />
      ) : (
        <TextField
          label={label}
          text={[value ?? ""].flat().join(type === "words" ? "\n" : ", ")}
          placeholder={placeholder}
          hasLines={type === "words"}
          onCommit={(text) => onSet(valueIn(text, type))}
        />
      )}
    </div>
  );
}
