// A participant has one shape and one colour, in Prism and in Genesis.
import type { ComponentProps, ReactNode } from "react";
import type { Role } from "../../src/signals/observing/traffic.ts";
import type { Tone } from "./basics.tsx";

export type { Role };

export const ROLES: Record<Role, { name: string; tone: Tone; outline: string }> = {
  receptor: { name: "Receptor", tone: "info", outline: "M4 3.5 21.5 12 4 20.5Z" },
  neuron: { name: "Neuron", tone: "accent", outline: "M12 2.5a9.5 9.5 0 1 0 0 19 9.5 9.5 0 0 0 0-19Z" },
  effector: { name: "Effector", tone: "pink", outline: "M7 3.3h10l5 8.7-5 8.7H7L2 12Z" },
  engram: {
    name: "Engram",
    tone: "teal",
    outline: "M4 6c0-4.4 16-4.4 16 0v12c0 4.4-16 4.4-16 0Zm0 0c0 4.4 16 4.4 16 0",
  },
  outsider: { name: "Outside", tone: "plain", outline: "M4 4h16v16H4Z" },
};

export function Shape({ of: role, size = 24 }: { of: Role; size?: number }): ReactNode {
  const { name, tone, outline } = ROLES[role];
  return (
    <svg
      className="shape"
      data-shape={role}
      data-tone={tone}
      viewBox="0 0 24 24"
      width={size}
      height={size}
      role="img"
      aria-label={name}
    >
      <path d={outline} />
    </svg>
  );
}

interface ParticipantProps extends ComponentProps<"div"> {
  of: Role;
  name: string;
  /** Under its name; by default its role. */
  note?: ReactNode;
}

export function ParticipantCard({ of: role, name, note, children, ...rest }: ParticipantProps): ReactNode {
  return (
    <div className="participant" data-tone={ROLES[role].tone} {...rest}>
      <Shape of={role} size={28} />
      <div className="grow">
        <strong className="clip" title={name}>
          <bdi>{name}</bdi>
        </strong>
        <span className="clip muted">{note || ROLES[role].name}</span>
      </div>
      {children}
    </div>
  );
}
