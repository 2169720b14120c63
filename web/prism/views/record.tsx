// The Signals as they came, newest first.
import { Download } from "lucide-react";
import type { ReactNode } from "react";
import type { Seen } from "../../../src/signals/observing/record.ts";
import { SIGNAL_TYPES } from "../../../src/signals/types.ts";
import { send } from "../../shared/api.ts";
import { Link, navigate } from "../../shared/navigation.tsx";
import { Loaded } from "../../shared/states.tsx";
import { clock, Route, Silence, TypeBadge } from "../parts.tsx";
import { type Place, useLive, usePlace } from "../state.ts";

async function download(): Promise<void> {
  const href = URL.createObjectURL(await (await send("/api/prism/record")).blob());
  Object.assign(document.createElement("a"), { href, download: "signals.jsonl" }).click();
  URL.revokeObjectURL(href);
}

function Lines({ signals }: { signals: Seen[] }): ReactNode {
  const [{ signal }, hrefWith] = usePlace();
  // By place and not by id: at a high rate every line is new each time, and changing its words costs least.
  return Array.from(signals.entries(), ([at, seen]) => (
    <Link
      key={at}
      className="line record-line"
      href={hrefWith({ signal: seen.id })}
      aria-current={signal === seen.id || undefined}
    >
      <span className="muted small figure">{clock(seen.time)}</span>
      <span>
        <TypeBadge seen={seen} />
      </span>
      <Route seen={seen} />
      <code className="clip muted">{seen.text}</code>
    </Link>
  ));
}

export function RecordView(): ReactNode {
  const [{ words = "", type = "", before }, hrefWith] = usePlace();
  const filter = (changes: Place): void => navigate(hrefWith({ ...changes, before: "" }), "replaceState");
  const query = useLive<Seen[]>("signals", { words, type, before });
  const oldest = query.data?.at(-1)?.serial;
  return (
    <div className="stage">
      <div className="strip row wrap">
        <input
          className="field words"
          type="search"
          aria-label="Filter"
          placeholder="Words, a participant or a trace"
          maxLength={500}
          value={words}
          onChange={({ target }) => filter({ words: target.value })}
        />
        <select
          className="field"
          aria-label="Type"
          value={type}
          onChange={({ target }) => filter({ type: target.value })}
        >
          <option value="">All but presence</option>
          {SIGNAL_TYPES.map((name) => (
            <option key={name}>{name}</option>
          ))}
        </select>
        <span className="grow" />
        {before && (
          <Link className="button" href={hrefWith({ before: "" })}>
            Newest
          </Link>
        )}
        <button
          type="button"
          className="button"
          disabled={!oldest}
          onClick={() => navigate(hrefWith({ before: `${oldest}` }))}
        >
          Older
        </button>
        <button type="button" className="button" onClick={download}>
          <Download /> Save all
        </button>
      </div>
      <div className="scrolls">
        <Loaded query={query}>
          {(signals) => {
            if (signals.length > 0) return <Lines signals={signals} />;
            return words || type || before ? (
              <p className="padded muted">No Signal that is kept matches.</p>
            ) : (
              <Silence />
            );
          }}
        </Loaded>
      </div>
    </div>
  );
}
