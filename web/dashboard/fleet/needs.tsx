import { Check, Hourglass } from "lucide-react";
import type { ReactNode } from "react";
import { splitNeed } from "../../../src/model/molecules/names.ts";
import type { MoleculeSummary } from "../../../src/model/molecules/shapes.ts";
import type { Wait } from "../../../src/universe/molecules/index.ts";
import { Link } from "../../shared/navigation.tsx";
import { moleculeHref } from "../routes.ts";

interface NeedsProps {
  needs: readonly string[];
  waits: readonly Wait[];
  /** For their titles. */
  others: ReadonlyMap<string, MoleculeSummary>;
}

function Need({ need, wait, title }: { need: string; wait?: Wait; title?: string }): ReactNode {
  const { universe, molecule } = splitNeed(need);
  const place = universe === undefined ? "" : ` in ${wait?.universe ?? "a linked universe"}`;
  const words = (title ?? molecule) + place;
  const look = { className: "clip", title: `${words}: ${wait?.state ?? "landed"}` };
  return (
    <li className="row muted small">
      {wait ? (
        <Hourglass data-tone="warn" role="img" aria-label="Waits on" />
      ) : (
        <Check data-tone="good" role="img" aria-label="Has what it needs of" />
      )}
      {place && !wait?.universe ? (
        <span {...look}>{words}</span>
      ) : (
        <Link {...look} className="clip link" href={moleculeHref(molecule, wait?.universe)}>
          {words}
        </Link>
      )}
    </li>
  );
}

export function Needs({ needs, waits, others }: NeedsProps): ReactNode {
  return (
    needs.length > 0 && (
      <ul className="needs" aria-label="Needs">
        {[...new Set(needs)].map((need) => (
          <Need key={need} need={need} wait={waits.find((one) => one.need === need)} title={others.get(need)?.title} />
        ))}
      </ul>
    )
  );
}
