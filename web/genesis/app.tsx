import { Redo2, Sprout, Undo2, X } from "lucide-react";
import { type ReactNode, useEffect, useState } from "react";
import type { Board, Edited } from "../../src/brain/design/studio.ts";
import { IconButton } from "../shared/basics.tsx";
import { Empty, Loaded, Notice, Refusal } from "../shared/states.tsx";
import { ToolFrame } from "../shared/tool-frame.tsx";
import { type Act, type Change, useBoard, useChange, useOrder, useTrial } from "./project.ts";
import { RunButtons } from "./trial.tsx";
import { Workbench } from "./workbench.tsx";

type News = { error: Error } | { done: string; notes: string[] };

const [DONE_MS, REFUSAL_MS] = [4000, 15_000];

function newsOf({ verb }: Change, { paths = [], notes = [] }: Partial<Edited>): News | undefined {
  if (paths.length === 0) return undefined;
  const done = {
    init: "Started a project",
    undo: `Undid the edit of ${paths.join(", ")}`,
    redo: `Redid the edit of ${paths.join(", ")}`,
    remove: "Removed",
  };
  return { done: `${done[verb as keyof typeof done] ?? `Wrote ${paths.join(", ")}`}.`, notes };
}

/** It lies over the canvas, so it goes by itself, unless it lists something to see to. */
function useNews(): [News | undefined, (news: News | undefined) => void] {
  const [news, setNews] = useState<News>();
  useEffect(() => {
    if (!news || ("notes" in news && news.notes.length > 0)) return;
    const timer = setTimeout(() => setNews(undefined), "error" in news ? REFUSAL_MS : DONE_MS);
    return () => clearTimeout(timer);
  }, [news]);
  return [news, setNews];
}

function Tidings({ news, board, onClose }: { news?: News; board: Board; onClose?(): void }): ReactNode {
  return (
    <div className="tidings">
      {board.problems.map(({ path, line, message }) => (
        <Notice key={`${path}:${line}`} tone="warn">
          <code>
            {path}:{line}
          </code>{" "}
          {message}
        </Notice>
      ))}
      {news && (
        <div className="news">
          {"error" in news ? <Refusal error={news.error} /> : <Notice>{[news.done, ...news.notes].join(" ")}</Notice>}
          {onClose && <IconButton icon={X} label="Dismiss" onClick={onClose} />}
        </div>
      )}
    </div>
  );
}

function Start({ name, act }: { name: string; act: Act }): ReactNode {
  const start = (
    <button type="button" className="button primary" onClick={() => act({ verb: "init" })}>
      Start a project
    </button>
  );
  return (
    <div className="start">
      <Empty icon={Sprout} title={`${name} has no participants yet`} action={start}>
        Begin with one of each kind, wired and ready to run, or place your own from the left.
      </Empty>
    </div>
  );
}

export function App(): ReactNode {
  const [query, { data: trial }, order, send] = [useBoard(), useTrial(), useOrder(), useChange()];
  const [news, setNews] = useNews();
  const change = async (wanted: Change): Promise<Partial<Edited>> => {
    const edited = await send(wanted);
    if (wanted.verb !== "move") setNews(newsOf(wanted, edited));
    return edited;
  };
  const act: Act = (wanted) =>
    change(wanted).then(Boolean, (error) => {
      setNews({ error });
      return false;
    });
  const { data: known } = query;
  const tools = known && (
    <>
      <IconButton icon={Undo2} label="Undo" disabled={!known.can_undo} onClick={() => act({ verb: "undo" })} />
      <IconButton icon={Redo2} label="Redo" disabled={!known.can_redo} onClick={() => act({ verb: "redo" })} />
      {trial && <RunButtons trial={trial} version={known.version} order={order} />}
    </>
  );
  const failure = query.error ?? order.error;
  return (
    <ToolFrame name="Genesis" subject={known?.name} tools={tools} error={query.error}>
      <Loaded query={query}>
        {(board) => (
          <Workbench board={board} trial={trial} change={change} act={act} onRun={() => order.send("run")}>
            {board.parts.length === 0 && board.problems.length === 0 && <Start name={board.name} act={act} />}
            <Tidings
              news={failure ? { error: failure } : news}
              board={board}
              onClose={failure ? undefined : () => setNews(undefined)}
            />
          </Workbench>
        )}
      </Loaded>
    </ToolFrame>
  );
}
