// One Signal, whole.
import { useQuery } from "@tanstack/react-query";
import { X } from "lucide-react";
import type { ReactNode } from "react";
import type { Seen } from "../../../src/signals/observing/record.ts";
import { request } from "../../shared/api.ts";
import { IconButton } from "../../shared/basics.tsx";
import { Source } from "../../shared/code.tsx";
import { Link, navigate } from "../../shared/navigation.tsx";
import { Loaded } from "../../shared/states.tsx";
import { Route, TypeBadge } from "../parts.tsx";
import { usePlace } from "../state.ts";

export function SignalPanel({ id }: { id: string }): ReactNode {
  const [, hrefWith] = usePlace();
  const query = useQuery({
    queryKey: ["signal", id],
    queryFn: () => request<{ seen: Seen; signal: object }>(`/api/prism/signals/${encodeURIComponent(id)}`),
    staleTime: "static",
  });
  const seen = query.data?.seen;
  return (
    <aside className="signal-panel" aria-label="Signal">
      <div className="strip row">
        {seen && <TypeBadge seen={seen} />}
        <span className="grow clip">{seen && <Route seen={seen} />}</span>
        <IconButton icon={X} label="Close" onClick={() => navigate(hrefWith({ signal: "" }))} />
      </div>
      <div className="scrolls">
        <Loaded query={query}>
          {({ seen: { run, parent_id }, signal }) => (
            <>
              <div className="row wrap padded">
                <Link className="button" href={hrefWith({ view: "run", run })}>
                  Its run
                </Link>
                {parent_id && (
                  <Link className="button" href={hrefWith({ signal: parent_id })}>
                    Its cause
                  </Link>
                )}
              </div>
              <Source text={JSON.stringify(signal, null, 2)} path="signal.json" firstLine={1} />
            </>
          )}
        </Loaded>
      </div>
    </aside>
  );
}
