// Each Signal of a run, under the one that caused it.
import type { CSSProperties, ReactNode } from "react";
import type { RunView } from "../../../src/signals/observing/observatory.ts";
import { Badge } from "../../shared/basics.tsx";
import { Link } from "../../shared/navigation.tsx";
import { duration, Route, TypeBadge } from "../parts.tsx";
import { usePlace } from "../state.ts";

const DEEPEST = 14;

export function CausalTree({ run: { tree, summary } }: { run: RunView }): ReactNode {
  const [{ signal }, hrefWith] = usePlace();
  return (
    <ol className="scrolls" aria-label="Causal tree">
      {tree.map(({ node: seen, depth }) => (
        <li key={seen.id} data-depth={depth}>
          <Link
            className="line"
            href={hrefWith({ run: summary.run, signal: seen.id })}
            aria-current={signal === seen.id || undefined}
          >
            <span className="guides" style={{ "--depth": Math.min(depth, DEEPEST) } as CSSProperties} />
            <TypeBadge seen={seen} />
            <Route seen={seen} />
            {depth === 0 && seen.parent_id && <Badge>cause not seen</Badge>}
            <code className="grow clip muted">{seen.text}</code>
            <span className="muted small figure">+{duration(Math.max(0, seen.time - summary.first.time))}</span>
          </Link>
        </li>
      ))}
    </ol>
  );
}
