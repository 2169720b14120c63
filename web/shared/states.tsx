// What is shown in place of an answer: while it loads, when it fails, and when it holds nothing.
import type { UseQueryResult } from "@tanstack/react-query";
import { CloudOff, Info, type LucideIcon, SearchX, TriangleAlert } from "lucide-react";
import { Component, type ReactNode } from "react";
import { ApiError } from "./api.ts";
import type { Tone } from "./basics.tsx";

interface EmptyProps {
  icon: LucideIcon;
  title: string;
  tone?: Tone;
  /** What to type to change this state. */
  command?: string;
  action?: ReactNode;
  children?: ReactNode;
}

export function Empty({ icon: Icon, title, tone = "accent", command, action, children }: EmptyProps): ReactNode {
  return (
    <div className="empty" role={tone === "bad" ? "alert" : undefined}>
      <span className="empty-icon" data-tone={tone}>
        <Icon />
      </span>
      <strong>{title}</strong>
      {children && <p>{children}</p>}
      {command && <code className="command">{command}</code>}
      {action}
    </div>
  );
}

export function Notice({ tone = "plain", children }: { tone?: Tone; children: ReactNode }): ReactNode {
  const Icon = tone === "bad" || tone === "warn" ? TriangleAlert : Info;
  return (
    <div className="notice row" data-tone={tone} role={tone === "bad" ? "alert" : "status"}>
      <Icon data-tone={tone} />
      <div className="grow">{children}</div>
    </div>
  );
}

const hintOf = (error: Error): string => (error instanceof ApiError ? error.hint : "");

/** Why something that the person did was not done. */
export function Refusal({ error }: { error: Error | null }): ReactNode {
  return (
    error && (
      <Notice tone="bad">
        <strong>{error.message}</strong>
        <p className="muted">{hintOf(error)}</p>
      </Notice>
    )
  );
}

function Failure({ error, retry }: { error: Error; retry(): void }): ReactNode {
  const code = error instanceof ApiError ? error.code : "";
  const again = (
    <button type="button" className="button" onClick={() => retry()}>
      Try again
    </button>
  );
  return code === "not_found" ? (
    <Empty icon={SearchX} tone="plain" title={error.message}>
      {hintOf(error)}
    </Empty>
  ) : (
    <Empty icon={code === "unreachable" ? CloudOff : TriangleAlert} tone="bad" title={error.message} action={again}>
      {hintOf(error)}
    </Empty>
  );
}

export function Loading(): ReactNode {
  return (
    <div className="loading" role="status" aria-label="Loading">
      <span />
      <span />
      <span />
    </div>
  );
}

/** An answer stays on the page while the server is away, but not once the server has refused it. */
export function Loaded<Data>({
  query,
  children,
}: {
  query: UseQueryResult<Data>;
  children(data: Data): ReactNode;
}): ReactNode {
  const { data, error, refetch } = query;
  const isAway = error instanceof ApiError && error.isPassing;
  if (error && (data === undefined || !isAway)) return <Failure error={error} retry={refetch} />;
  return data === undefined ? <Loading /> : children(data);
}

/** Keeps a fault in one part from blanking the whole page. */
export class Boundary extends Component<{ children: ReactNode }, { error?: Error }> {
  override state: { error?: Error } = {};

  static getDerivedStateFromError(error: Error): { error: Error } {
    return { error };
  }

  override render(): ReactNode {
    const { error } = this.state;
    return error ? <Failure error={error} retry={() => location.reload()} /> : this.props.children;
  }
}
