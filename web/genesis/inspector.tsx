// The chosen participant: its name, wires, settings and source.
import { MousePointerClick, Pencil, Trash2 } from "lucide-react";
import { type ReactNode, useState } from "react";
import type { Part } from "../../src/brain/design/design.ts";
import { kindNamed, type Socket, socketsOf } from "../../src/brain/design/kinds.ts";
import { Badge, Facts, IconButton } from "../shared/basics.tsx";
import { Source } from "../shared/code.tsx";
import { ROLES, Shape } from "../shared/participant.tsx";
import { Empty, Loaded, Notice } from "../shared/states.tsx";
import { Computed, SettingField, TextField } from "./fields.tsx";
import { type Act, useCode } from "./project.ts";

interface InspectorProps {
  part: Part;
  parts: Part[];
  act: Act;
  onEditFunction(code: string): void;
  onRename(id: string): void;
}

function Wires({
  part,
  parts,
  act,
  socket,
}: Pick<InspectorProps, "part" | "parts" | "act"> & { socket: Socket }): ReactNode {
  const [pending, setPending] = useState<{ to: string; isWired: boolean }>();
  const wired = part.wires.filter(({ role }) => role === socket.to).map(({ to }) => to);
  const here = parts.filter(({ role, key }) => role === socket.to && key !== part.key);
  const computed = part.settings[socket.name]?.computed;
  const toggle = async (to: string, isWired: boolean): Promise<void> => {
    setPending({ to, isWired });
    await act({ verb: isWired ? "wire" : "unwire", key: part.key, to });
    setPending(undefined);
  };
  if (computed) return <Computed code={`${socket.name}: ${computed}`} />;
  return [...new Set([...here.map(({ id }) => id), ...wired])].map((to) => (
    <label key={to} className="row target">
      <input
        type="checkbox"
        checked={pending?.to === to ? pending.isWired : wired.includes(to)}
        onChange={({ target }) => toggle(to, target.checked)}
      />
      <Shape of={socket.to} size={16} />
      <bdi className="clip">{to}</bdi>
    </label>
  ));
}

export function Inspector(props: InspectorProps): ReactNode {
  const { part, act, onEditFunction, onRename } = props;
  const { key, id, role, kind, path, line, read_only, settings, tools } = part;
  const sockets = socketsOf(part);
  const code = useCode(part);
  const neuron = read_only ? undefined : code.data?.neuron;
  const rename = (to: string, version?: string): Promise<boolean> => {
    onRename(to.trim());
    return act({ verb: "rename", key, id: to.trim(), version });
  };
  return (
    <>
      <fieldset className="rows" disabled={read_only !== undefined}>
        <section className="padded stack">
          <div className="row naming">
            <Shape of={role} size={28} />
            <TextField label="Name" text={id} version={part.version} onCommit={rename} />
            <IconButton icon={Trash2} label={`Remove ${id}`} onClick={() => act({ verb: "remove", key })} />
          </div>
          {read_only && (
            <Notice tone="warn">
              <strong>Read-only.</strong> {read_only}
            </Notice>
          )}
          <div className="settings">
            {kindNamed(kind)?.settings.map((setting) => (
              <SettingField
                key={setting.name}
                setting={setting}
                reading={settings[setting.name] ?? {}}
                version={part.version}
                onSet={(value, version) => act({ verb: "set", key, name: setting.name, value, version })}
              />
            )) ?? (
              <p className="muted small wide">
                This {ROLES[role].name} is made by <code>{kind}</code>. Its settings are in its module.
              </p>
            )}
          </div>
        </section>
        {sockets.length > 0 && (
          <section className="padded">
            <h3>Wired to</h3>
            <div className="row wrap targets">
              {sockets.map((socket) => (
                <Wires key={socket.name} {...props} socket={socket} />
              ))}
            </div>
          </section>
        )}
        {tools.length > 0 && (
          <section className="padded row wrap">
            <h3>Tools</h3>
            {tools.map((tool) => (
              <Badge key={tool} tone="pink">
                {tool}
              </Badge>
            ))}
          </section>
        )}
      </fieldset>
      <section className="source" aria-label="Source">
        <header className="card-head row">
          <code className="grow clip" title={path}>
            {path}:{line}
          </code>
          {neuron !== undefined && (
            <button type="button" className="button" onClick={() => onEditFunction(neuron)}>
              <Pencil /> Edit function
            </button>
          )}
        </header>
        <Loaded query={code}>{({ text }) => <Source text={text} path={path} firstLine={1} />}</Loaded>
      </section>
    </>
  );
}

export function Guide(): ReactNode {
  return (
    <div className="guide">
      <Empty icon={MousePointerClick} title="Choose a participant">
        Drag one in from the left, and drag a wire from the dot on its side. Each change is written to its module at
        once, and what you save in your editor shows here.
      </Empty>
      <Facts
        facts={{
          "1 to 7": "Place a participant",
          "Tab, Enter": "Go to one, and open it",
          Escape: "Back to the canvas",
          Arrows: "Move it",
          Delete: "Set it aside",
          "U, Y": "Undo, redo",
          R: "Run, or run again",
          T: "Write a task",
        }}
      />
    </div>
  );
}
