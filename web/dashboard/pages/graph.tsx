import type { ReactNode } from "react";
import { Loaded } from "../../shared/states.tsx";
import { LevelGraph } from "../graph/level-graph.tsx";
import { SymbolGraph } from "../graph/symbol-graph.tsx";
import { SymbolPanel } from "../graph/symbol-panel.tsx";
import { Breadcrumbs, DepthChoice, Filter, LEVEL_NODES, Legend, Pager, WholeRadius } from "../graph/toolbar.tsx";
import { useOperation } from "../operations.ts";
import { countIn, useView } from "../routes.ts";

const NEAREST_DEPENDANTS = 16;

export function GraphPage(): ReactNode {
  const view = useView();
  const { symbol = "", path = "" } = view;
  const isAround = view.view === "symbol" && symbol !== "";
  const level = useOperation(
    "overview.level",
    { path, match: view.match, limit: LEVEL_NODES, offset: countIn(view.offset) },
    { enabled: !isAround, keepsLast: true },
  );
  const around = useOperation(
    "overview.surroundings",
    { symbol, depth: countIn(view.depth), limit: NEAREST_DEPENDANTS, path: view.path },
    { enabled: symbol !== "", keepsLast: true },
  );
  const radius = symbol && !around.error ? around.data : undefined;
  const isBehind = isAround ? around.isPlaceholderData : level.isPlaceholderData;
  return (
    <div className="explorer">
      <h1 className="unseen">The graph</h1>
      <div className="explorer-main" aria-busy={isBehind}>
        <div className="toolbar row wrap">
          {isAround ? (
            <Breadcrumbs path={radius?.symbol.path ?? ""} name={radius?.symbol.name} view={view} />
          ) : (
            <Breadcrumbs path={level.data?.path ?? path} view={view} />
          )}
          {!isAround && level.data && <Filter level={level.data} view={view} />}
          {!isAround && level.data && <Pager level={level.data} view={view} />}
          {isAround && radius && <WholeRadius radius={radius} view={view} />}
          {radius && <DepthChoice radius={radius} view={view} />}
        </div>
        {isAround ? (
          <Loaded query={around}>{(data) => <SymbolGraph radius={data} view={view} />}</Loaded>
        ) : (
          <Loaded query={level}>{(data) => <LevelGraph level={data} view={view} radius={radius} />}</Loaded>
        )}
        {(isAround ? radius : level.data?.total) ? <Legend radius={radius} isAround={isAround} /> : null}
      </div>
      {symbol && !(isAround && around.error) && (
        <aside className="panel" aria-label="Symbol">
          <Loaded query={around}>{(data) => <SymbolPanel radius={data} view={view} />}</Loaded>
        </aside>
      )}
    </div>
  );
}
