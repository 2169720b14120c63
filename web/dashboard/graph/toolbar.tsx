import { ChevronLeft, ChevronRight } from "lucide-react";
import { Fragment, type ReactNode } from "react";
import type { GraphLevel, Surroundings } from "../../../src/universe/overview/answers.ts";
import { IconButton } from "../../shared/basics.tsx";
import { count } from "../../shared/format.ts";
import { Choices, Link, navigate } from "../../shared/navigation.tsx";
import { hrefOf, type View } from "../routes.ts";
import { useUniverseName } from "../session.ts";

export const LEVEL_NODES = 24;
const DEPTHS = [1, 2, 3, 4, 5];

/** Each step keeps the chosen symbol, so that its blast radius can be seen from further off. */
export function Breadcrumbs({ path, name, view }: { path: string; name?: string; view: View }): ReactNode {
  const parts = path.match(/[^/]+\/?/g) ?? [];
  const at = (own: string): string => hrefOf({ ...view, view: "", offset: "", match: "", path: own });
  return (
    <nav className="breadcrumbs row grow" aria-label="Place in the graph">
      <Link className="link clip" href={at("")}>
        {useUniverseName()}
      </Link>
      {parts
        .map((part, index) => ({ part, own: parts.slice(0, index + 1).join("") }))
        .map(({ part, own }) => (
          <Fragment key={own}>
            <ChevronRight />
            <Link className="link clip" href={at(own)}>
              {part.replace("/", "")}
            </Link>
          </Fragment>
        ))}
      {name && <ChevronRight />}
      {name && <span className="clip">{name}</span>}
    </nav>
  );
}

export function Pager({ level: { offset, total }, view }: { level: GraphLevel; view: View }): ReactNode {
  if (total <= LEVEL_NODES && offset === 0) return null;
  const end = Math.min(total, offset + LEVEL_NODES);
  const turn = (to: number): void => navigate(hrefOf({ ...view, offset: Math.max(0, to) }));
  return (
    <div className="row">
      <span className="muted small figure" title="The most connected come first">
        {count(Math.min(offset + 1, total))}–{count(end)} of {count(total)}
      </span>
      <IconButton
        icon={ChevronLeft}
        label="Previous page"
        disabled={offset === 0}
        onClick={() => turn(Math.min(offset, total) - LEVEL_NODES)}
      />
      <IconButton icon={ChevronRight} label="Next page" disabled={end === total} onClick={() => turn(end)} />
    </div>
  );
}

/** For a level with too many parts to page through. */
export function Filter({ level, view }: { level: GraphLevel; view: View }): ReactNode {
  if (level.total <= LEVEL_NODES && !view.match) return null;
  return (
    <input
      className="field level-filter"
      type="search"
      aria-label="Filter by name"
      placeholder="Filter by name"
      value={view.match ?? ""}
      onChange={(event) => navigate(hrefOf({ ...view, offset: "", match: event.target.value }), "replaceState")}
    />
  );
}

const drawnOf = ({ nodes }: Surroundings): number => nodes.filter(({ outside }) => !outside).length - 1;

/** Where a blast radius is too large to draw, the folders show all of it. */
export function WholeRadius({ radius, view }: { radius: Surroundings; view: View }): ReactNode {
  return (
    radius.total > drawnOf(radius) && (
      <Link className="button" href={hrefOf({ ...view, view: "" })}>
        See all {count(radius.total)} by folder
      </Link>
    )
  );
}

export function DepthChoice({ radius, view }: { radius: Surroundings; view: View }): ReactNode {
  const choices = DEPTHS.map((depth) => ({ key: String(depth), label: depth, href: hrefOf({ ...view, depth }) }));
  return (
    <div className="row">
      <span className="muted small">Steps out</span>
      <Choices look="segments" label="Steps out" choices={choices} current={String(radius.depth)} />
    </div>
  );
}

export function Legend({ radius, isAround }: { radius?: Surroundings; isAround: boolean }): ReactNode {
  const part = isAround && radius && radius.total > drawnOf(radius) ? `nearest ${drawnOf(radius)} of ` : "";
  return (
    <ul className="legend card row wrap muted small">
      {radius && (
        <li className="row">
          <span className="swatch lit" /> Blast radius: {part}
          {count(radius.total)}
        </li>
      )}
      <li className="row">
        <span className="swatch leased" /> Leased
      </li>
      <li className="row when-wide">
        <span className="swatch outside" /> {isAround ? "Used by it" : "Elsewhere"}
      </li>
      <li className="when-wide">Point at a node for all its edges</li>
    </ul>
  );
}
