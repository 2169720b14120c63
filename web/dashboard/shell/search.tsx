// Finding a symbol from the keyboard.
import type { UseQueryResult } from "@tanstack/react-query";
import { Search, SearchX } from "lucide-react";
import { type KeyboardEvent, type ReactNode, useEffect, useState } from "react";
import { Dialog } from "../../shared/dialog.tsx";
import { count } from "../../shared/format.ts";
import { navigate } from "../../shared/navigation.tsx";
import { Empty, Loaded } from "../../shared/states.tsx";
import { type OutputOf, useOperation } from "../operations.ts";
import { KindIcon, placeOf } from "../parts/address.tsx";
import { pathHref, symbolHref } from "../routes.ts";

const TYPING_PAUSE_MS = 120;
const MOST_RESULTS = 20;

type Result = OutputOf<"search">["results"][number];

const hrefTo = ({ address, path }: Result): string => (address === path ? pathHref(path) : symbolHref(address));

function useSettled(text: string): string {
  const [settled, setSettled] = useState(text);
  useEffect(() => {
    const timer = setTimeout(() => setSettled(text), TYPING_PAUSE_MS);
    return () => clearTimeout(timer);
  }, [text]);
  return settled;
}

/** By name, and by words only if no name matches: on a large trunk those are too slow to search with each key. */
function useSearch(query: string): UseQueryResult<OutputOf<"search">> {
  const input = { query, limit: MOST_RESULTS };
  const byName = useOperation("search", { ...input, by: "name" }, { enabled: query !== "", keepsLast: true });
  const isNoName = query !== "" && !byName.isPlaceholderData && byName.data?.total === 0;
  const byWords = useOperation("search", { ...input, by: "words" }, { enabled: isNoName });
  return isNoName ? byWords : byName;
}

function Option({
  result,
  index,
  isActive,
  onChoose,
}: {
  result: Result;
  index: number;
  isActive: boolean;
  onChoose(): void;
}): ReactNode {
  return (
    <button
      type="button"
      id={`result-${index}`}
      className="result row-link"
      role="option"
      tabIndex={-1}
      aria-selected={isActive}
      ref={(element) => void (isActive && element?.scrollIntoView({ block: "nearest" }))}
      onClick={onChoose}
    >
      <KindIcon kind={result.kind} />
      <span className="grow">
        <span className="row">
          <code className="clip">
            <strong>{placeOf(result.address).name || result.path}</strong>
          </code>
          <span className="grow clip muted small result-path">
            {result.path}:{result.line}
          </span>
        </span>
        <code className="clip muted result-text">{result.text}</code>
      </span>
    </button>
  );
}

function Palette({ onClose }: { onClose(): void }): ReactNode {
  const [text, setText] = useState("");
  const [active, setActive] = useState(0);
  const [isEntered, setEntered] = useState(false);
  const query = useSettled(text.trim());
  const found = useSearch(query);
  const results = (query && found.data?.results) || [];
  const isCurrent = query === text.trim() && !found.isPlaceholderData;
  // Enter may come before the results for what was typed, and must not choose among the old ones.
  const chosen = isEntered && isCurrent ? results[active] : undefined;
  useEffect(() => {
    if (!chosen) return;
    onClose();
    navigate(hrefTo(chosen));
  }, [chosen, onClose]);

  function onKeyDown(event: KeyboardEvent): void {
    const step = event.key === "ArrowDown" ? 1 : event.key === "ArrowUp" ? -1 : 0;
    if (event.nativeEvent.isComposing || (step === 0 && event.key !== "Enter")) return;
    event.preventDefault();
    if (step === 0) setEntered(true);
    else if (results.length > 0) setActive((active + step + results.length) % results.length);
  }

  function choose(index: number): void {
    setActive(index);
    setEntered(true);
  }

  return (
    <Dialog label="Search" className="palette" onClose={onClose}>
      <div className="palette-field row">
        <Search />
        <input
          role="combobox"
          aria-label="Search symbols"
          aria-controls="results"
          aria-expanded={results.length > 0}
          aria-activedescendant={results.length > 0 ? `result-${active}` : undefined}
          placeholder="A symbol's name, or words in its code"
          spellCheck={false}
          value={text}
          onKeyDown={onKeyDown}
          onChange={(event) => {
            setText(event.target.value);
            setActive(0);
            setEntered(false);
          }}
        />
      </div>
      {query && (
        <Loaded query={found}>
          {({ total }) =>
            total === 0 ? (
              <Empty icon={SearchX} tone="plain" title="No symbol matches" />
            ) : (
              <div id="results" className="results" role="listbox" aria-label="Results">
                {results.map((result, index) => (
                  <Option
                    key={result.address}
                    result={result}
                    index={index}
                    isActive={index === active}
                    onChoose={() => choose(index)}
                  />
                ))}
              </div>
            )
          }
        </Loaded>
      )}
      <div className="palette-foot row muted small">
        <kbd>↑</kbd> <kbd>↓</kbd> move <kbd>Enter</kbd> open <kbd>Esc</kbd> close
        <span className="grow" />
        <span role="status">{query && found.data && `${count(found.data.total)} found`}</span>
      </div>
    </Dialog>
  );
}

export function SearchButton(): ReactNode {
  const [isOpen, setOpen] = useState(false);
  useEffect(() => {
    function open(event: globalThis.KeyboardEvent): void {
      const isTyping = event.target instanceof HTMLElement && event.target.matches("input, textarea");
      const isCommand = event.ctrlKey || event.metaKey;
      if (isCommand ? event.key !== "k" : event.key !== "/" || isTyping) return;
      event.preventDefault();
      setOpen(true);
    }
    addEventListener("keydown", open);
    return () => removeEventListener("keydown", open);
  }, []);
  return (
    <>
      <button
        type="button"
        className="button search"
        aria-label="Search symbols"
        aria-keyshortcuts="/ Control+K"
        onClick={() => setOpen(true)}
      >
        <Search />
        <span className="grow when-wide">Search symbols</span>
        <span className="when-wide" aria-hidden="true">
          <kbd>/</kbd>
        </span>
      </button>
      {isOpen && <Palette onClose={() => setOpen(false)} />}
    </>
  );
}
