// Changes, symbol by symbol, with their lines.
import { Equal } from "lucide-react";
import { type ReactNode, useState } from "react";
import type { Change } from "../../../src/index.ts";
import { Badge, type Tone } from "../../shared/basics.tsx";
import { Patch } from "../../shared/code.tsx";
import { plural } from "../../shared/format.ts";
import { Empty } from "../../shared/states.tsx";
import { AddressLink } from "./address.tsx";

const SHOWN_AT_ONCE = 30;
const TONES: Record<Change["op"], Tone> = {
  added: "good",
  removed: "bad",
  modified: "info",
  renamed: "accent",
  moved: "accent",
};

export const subjectOf = ({ address, path }: Change): string => address ?? path;

interface ChangesProps {
  changes: readonly Change[];
  isUnlanded?: boolean;
  /** Goes at the end of a change's heading. */
  control?(change: Change): ReactNode;
  below?(change: Change): ReactNode;
}

function OneChange({
  change,
  isUnlanded,
  control,
  below,
}: Omit<ChangesProps, "changes"> & { change: Change }): ReactNode {
  const { op, path, from, patch = "" } = change;
  const isAbsent = !change.address || op === "removed" || (isUnlanded && op !== "modified");
  const [added, removed] = [/^\+/gm, /^-/gm].map((sign) => patch.match(sign)?.length ?? 0);
  return (
    <article className="card" aria-label={subjectOf(change)}>
      <header className="card-head row">
        <Badge tone={TONES[op]}>{op}</Badge>
        <AddressLink address={subjectOf(change)} withPath isAbsent={isAbsent} />
        {from && (
          <span className="muted small clip">
            was <code>{from}</code>
          </span>
        )}
        <span className="grow" />
        <code className="tally figure">
          <ins>+{added}</ins> <del>−{removed}</del>
        </code>
        {control?.(change)}
      </header>
      {patch && <Patch patch={patch} path={path} />}
      {below?.(change)}
    </article>
  );
}

export function Changes({ changes, ...extras }: ChangesProps): ReactNode {
  const [most, setMost] = useState(SHOWN_AT_ONCE);
  if (changes.length === 0) return <Empty icon={Equal} tone="plain" title="No code changes" />;
  return (
    <div className="stack">
      {changes.slice(0, most).map((change) => (
        <OneChange key={`${change.op} ${subjectOf(change)}`} change={change} {...extras} />
      ))}
      {changes.length > most && (
        <button type="button" className="button" onClick={() => setMost(most + SHOWN_AT_ONCE)}>
          Show more ({plural(changes.length - most, "change")} left)
        </button>
      )}
    </div>
  );
}
