import type { LucideIcon } from "lucide-react";
import { type ComponentProps, type CSSProperties, Fragment, type ReactNode } from "react";
import icon from "./icon.svg";

export type Tone = "plain" | "accent" | "good" | "warn" | "bad" | "info" | "teal" | "pink";

export function Logo({ size = 24 }: { size?: number }): ReactNode {
  return <img src={icon} width={size} height={size} alt="" />;
}

export function Card({
  title,
  aside,
  children,
}: {
  title?: ReactNode;
  aside?: ReactNode;
  children: ReactNode;
}): ReactNode {
  return (
    <section className="card">
      {title && (
        <header className="card-head row">
          <h2 className="row grow">{title}</h2>
          {aside}
        </header>
      )}
      {children}
    </section>
  );
}

export function Stat({ label, value, note }: { label: string; value: string; note?: ReactNode }): ReactNode {
  return (
    <div className="card padded">
      <div className="muted small">{label}</div>
      <div className="stat-value figure">{value}</div>
      <div className="muted small row">{note}</div>
    </div>
  );
}

export function Badge({
  tone = "plain",
  icon: Icon,
  children,
}: {
  tone?: Tone;
  icon?: LucideIcon;
  children: ReactNode;
}): ReactNode {
  return (
    <span className="badge" data-tone={tone}>
      {Icon && <Icon />}
      <span className="clip">{children}</span>
    </span>
  );
}

export function IconButton({
  icon: Icon,
  label,
  ...rest
}: ComponentProps<"button"> & { icon: LucideIcon; label: string }): ReactNode {
  return (
    <button type="button" className="button quiet" aria-label={label} title={label} {...rest}>
      <Icon />
    </button>
  );
}

/** Those with no value are left out. */
export function Facts({ facts }: { facts: Record<string, ReactNode> }): ReactNode {
  return (
    <dl className="facts">
      {Object.entries(facts).map(
        ([name, value]) =>
          value && (
            <Fragment key={name}>
              <dt>{name}</dt>
              <dd>{value}</dd>
            </Fragment>
          ),
      )}
    </dl>
  );
}

// Amber is left out: it marks the blast radius.
const HUES = [285, 150, 250, 345, 195, 22, 315, 120];

/** For an element of the class `hued`: a name has the same colour everywhere. */
export function hueOf(name: string): CSSProperties {
  const sum = [...name].reduce((hash, letter) => (hash * 131 + (letter.codePointAt(0) ?? 0)) % 65_521, 7);
  return { "--hue": HUES[sum % HUES.length] } as CSSProperties;
}

export function Avatar({ name }: { name: string }): ReactNode {
  return (
    <span className="avatar hued" style={hueOf(name)} title={name} aria-hidden="true">
      {/[\p{L}\p{N}]/u.exec(name)?.[0].toUpperCase() ?? "?"}
    </span>
  );
}

export function Agent({ name }: { name: string }): ReactNode {
  return (
    <span className="row">
      <Avatar name={name} />
      <strong className="clip" title={name}>
        <bdi>{name}</bdi>
      </strong>
    </span>
  );
}
