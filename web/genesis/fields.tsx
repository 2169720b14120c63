// A setting as a field. It is written when it is left, or on Enter, and follows the file until it is typed in.
import { type ChangeEvent, type KeyboardEvent, type ReactNode, useState } from "react";
import type { Reading } from "../../src/brain/design/design.ts";
import type { Setting, SettingType, Value } from "../../src/brain/design/kinds.ts";

interface TextFieldProps {
  label: string;
  text: string;
  placeholder?: string;
  hasLines?: boolean;
  /** Of the module that `text` is from. */
  version: string;
  /** If the file's text changed under the typing, it is given the version that the typing began from. */
  onCommit(text: string, version?: string): Promise<boolean>;
}

interface Draft {
  text: string;
  /** Absent while the last text is on its way, since the file is then about to change. */
  from?: { text: string; version: string };
  isSent?: true;
  isRefused?: true;
}

export function TextField({ label, text, placeholder, hasLines, version, onCommit }: TextFieldProps): ReactNode {
  const [draft, setDraft] = useState<Draft>();
  const type = (typed: string): void => {
    const isFresh = !draft || draft.isRefused;
    setDraft({ text: typed, from: isFresh ? { text, version } : draft.isSent ? undefined : draft.from });
  };
  const commit = async (): Promise<void> => {
    if (!draft || draft.isSent) return;
    const sent = { ...draft, isSent: true } as const;
    setDraft(sent);
    const outdated = draft.from?.text === text ? undefined : draft.from?.version;
    const isDone = draft.text === text || (await onCommit(draft.text, outdated));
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
      onChange={({ target }: ChangeEvent<{ value: string }>) => type(target.value)}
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

const textOf = (value: Value | undefined, type: SettingType): string =>
  [value ?? ""].flat().join(type === "words" ? "\n" : ", ");

/** Whether a field would give the value back as it is. It drops line ends, and splits a list where its items do not. */
function fitsField(value: Value | undefined, type: SettingType): boolean {
  if ([value].flat().some((item) => /[\r\n]/.test(`${item}`))) return false;
  return !Array.isArray(value) || JSON.stringify(valueIn(textOf(value, type), type)) === JSON.stringify(value);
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
  version: string;
  onSet(value: Value | undefined, version?: string): Promise<boolean>;
}

export function SettingField({ setting, reading, version, onSet }: SettingFieldProps): ReactNode {
  const { label, type, placeholder } = setting;
  const {
    value,
    computed = fitsField(value, type) ? undefined : JSON.stringify(value).replace(/^(.{79})..+/u, "$1…"),
  } = reading;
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
          text={textOf(value, type)}
          version={version}
          placeholder={placeholder}
          hasLines={type === "words"}
          onCommit={(text, from) => onSet(valueIn(text, type), from)}
        />
      )}
    </div>
  );
}
