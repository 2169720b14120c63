// A blast radius as a list.
import { Orbit, ShieldCheck } from "lucide-react";
import type { ReactNode } from "react";
import { Badge } from "../../shared/basics.tsx";
import { count, plural } from "../../shared/format.ts";
import { Link } from "../../shared/navigation.tsx";
import { Empty, Notice } from "../../shared/states.tsx";
import type { OutputOf } from "../operations.ts";
import { AddressLink, KindIcon, placeOf } from "./address.tsx";

type Reach = OutputOf<"impact">;

function Linked({ linked = [] }: Pick<Reach, "linked">): ReactNode {
  if (linked.length === 0) return null;
  return (
    <section>
      <h3 className="list-head">In other universes</h3>
      <ul>
        {linked.map(({ universe, address }) => (
          <li key={`${universe} ${address}`} className="list-row row">
            <Link
              className="clip link"
              href={`/${universe}?${new URLSearchParams({ page: "graph", view: "symbol", symbol: address })}`}
              title={address}
            >
              <code>{placeOf(address).name || address}</code>
            </Link>
            <span className="grow" />
            <Badge tone="accent" icon={Orbit}>
              {universe}
            </Badge>
          </li>
        ))}
      </ul>
    </section>
  );
}

export function Dependants({ reach }: { reach: Reach }): ReactNode {
  const { impact, page, unresolved, linked } = reach;
  const depths = [...new Set(impact.map(({ depth }) => depth))];
  return (
    <div className="list">
      {page.total === 0 && !linked?.length && <Empty icon={ShieldCheck} tone="good" title="No known dependants" />}
      <Linked linked={linked} />
      {depths.map((depth) => (
        <section key={depth}>
          <h3 className="list-head">{depth === 1 ? "Direct" : `${depth} steps out`}</h3>
          <ul>
            {impact
              .filter((one) => one.depth === depth)
              .map(({ address, kind, confidence }) => (
                <li key={address} className="list-row row">
                  <KindIcon kind={kind} />
                  <AddressLink address={address} withPath />
                  <span className="grow" />
                  {confidence === "likely" && <Badge>likely</Badge>}
                </li>
              ))}
          </ul>
        </section>
      ))}
      {page.total > impact.length && (
        <p className="list-row muted small">
          And {count(page.total - impact.length)} more. <code>cosm impact</code> lists them all.
        </p>
      )}
      {unresolved.total > 0 && (
        <div className="padded">
          <Notice>
            {plural(unresolved.total, "use")} of the same name could not be resolved, and may belong here.
          </Notice>
        </div>
      )}
    </div>
  );
}
