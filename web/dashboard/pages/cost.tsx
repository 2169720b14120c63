import { Coins } from "lucide-react";
import type { CSSProperties, ReactNode } from "react";
import type { Cost, Spend } from "../../../src/universe/overview/answers.ts";
import { Agent, Card, Stat } from "../../shared/basics.tsx";
import { count, dollars, plural, tokens } from "../../shared/format.ts";
import { Choices, Link } from "../../shared/navigation.tsx";
import { Empty, Loaded } from "../../shared/states.tsx";
import { useOperation } from "../operations.ts";
import { countIn, hrefOf, useView } from "../routes.ts";

const PERIODS = [
  ["1", "Today"],
  ["7", "7 days"],
  ["30", "30 days"],
  ["", "All time"],
] as const;
const TONES = ["accent", "teal", "pink", "info", "good", "warn"];
const DAY_MS = 86_400_000;
const [FEWEST_DAYS, MOST_DAYS] = [14, 90];
const MOST_LABELS = 7;
const MOST_ROWS = 100;

type Part = Spend & { model: string | null };

/** The dearest models have a colour each, and the rest share grey. */
function toneOf({ models }: Cost, model: string | null): string {
  return (model !== null && TONES[models.findIndex((one) => one.model === model)]) || "plain";
}

/** One stretch of colour for each model, as long as its share of `whole`. */
function Bar({ cost, parts, whole }: { cost: Cost; parts: readonly Part[]; whole: number }): ReactNode {
  return cost.models.map(({ model }) => {
    const own = parts.find((part) => part.model === model)?.cost_usd;
    return own ? (
      <span key={model} data-tone={toneOf(cost, model)} style={{ flexBasis: `${(100 * own) / whole}%` }} />
    ) : null;
  });
}

function Model({ cost, model }: { cost: Cost; model: string | null }): ReactNode {
  return (
    <span className="row">
      <span className="dot" data-tone={toneOf(cost, model)} />
      {model === null ? (
        <span className="muted clip">No model given</span>
      ) : (
        <Link className="link clip" href={hrefOf({ page: "revisions", model })}>
          {model}
        </Link>
      )}
    </span>
  );
}

const dayName = (day: string): string =>
  new Date(day).toLocaleDateString("en-US", { month: "short", day: "numeric", timeZone: "UTC" });

function Days({ cost }: { cost: Cost }): ReactNode {
  const today = Date.parse(new Date().toISOString().slice(0, 10));
  const span = (today - Date.parse(cost.days[0]?.day ?? "")) / DAY_MS + 1;
  const length = Math.min(MOST_DAYS, Math.max(FEWEST_DAYS, span));
  const days = Array.from({ length }, (_, at) => {
    const day = new Date(today - (length - 1 - at) * DAY_MS).toISOString().slice(0, 10);
    const parts = cost.days.filter((part) => part.day === day);
    return { day, parts, sum: parts.reduce((sum, part) => sum + (part.cost_usd ?? 0), 0) };
  });
  const dearest = Math.max(...days.map(({ sum }) => sum));
  if (dearest === 0) return null;
  const legend = cost.models.slice(0, TONES.length).filter(({ cost_usd }) => cost_usd);
  const labelled = Math.ceil(length / MOST_LABELS);
  return (
    <Card
      title="By day, in UTC"
      aside={legend.map(({ model }) => (
        <span key={model} className="legend-entry when-wide muted small">
          <Model cost={cost} model={model} />
        </span>
      ))}
    >
      <div className="padded">
        <div className="chart" style={{ "--days": length } as CSSProperties}>
          {days.map(({ day, parts, sum }, at) => (
            <div key={day} role="img" aria-label={`${day}: ${dollars(sum)}`} title={`${day}: ${dollars(sum)}`}>
              <Bar cost={cost} parts={parts} whole={dearest} />
              {sum > 0 && (sum === dearest || length === FEWEST_DAYS) && (
                <small
                  className={sum === dearest ? "figure" : "figure when-wide"}
                  style={{ bottom: `calc(${(100 * sum) / dearest}% + ${sum === dearest ? 2 : 2 * parts.length}px)` }}
                >
                  {dollars(sum)}
                </small>
              )}
              {(length - 1 - at) % labelled === 0 && <small className="muted figure">{dayName(day)}</small>}
            </div>
          ))}
        </div>
      </div>
    </Card>
  );
}

interface Row {
  key: string;
  name: ReactNode;
  spend: Spend;
  parts: readonly Part[];
}

function Table({ cost, heading, rows }: { cost: Cost; heading: string; rows: readonly Row[] }): ReactNode {
  const dearest = rows[0]?.spend.cost_usd ?? 0;
  const note = rows.length > MOST_ROWS && (
    <span className="muted small">
      The dearest {MOST_ROWS} of {count(rows.length)}
    </span>
  );
  return (
    <Card title={`By ${heading.toLowerCase()}`} aside={note}>
      <table className="spend">
        <thead>
          <tr>
            <th>{heading}</th>
            <th className="when-wide">
              <span className="unseen">Share</span>
            </th>
            <th>Revisions</th>
            <th>Tokens</th>
            <th>Cost</th>
          </tr>
        </thead>
        <tbody>
          {rows.slice(0, MOST_ROWS).map(({ key, name, spend, parts }) => (
            <tr key={key}>
              <th scope="row">{name}</th>
              <td className="when-wide">
                <div className="bar">
                  <Bar cost={cost} parts={parts} whole={dearest} />
                </div>
              </td>
              <td className="muted">{count(spend.revisions)}</td>
              <td className="muted">{tokens(spend.tokens)}</td>
              <td className={spend.cost_usd === null ? "muted" : undefined}>
                {dollars(spend.cost_usd)}
                {spend.cost_usd !== null && spend.unpriced > 0 && (
                  <abbr title={`and ${plural(spend.unpriced, "revision")} of unknown cost`}>+</abbr>
                )}
              </td>
            </tr>
          ))}
        </tbody>
      </table>
    </Card>
  );
}

function Report({ cost }: { cost: Cost }): ReactNode {
  const { total } = cost;
  const agents = cost.agents.map(({ agent_id: by, ...spend }) => ({
    key: by,
    name: (
      <Link className="link" href={hrefOf({ page: "revisions", by })}>
        <Agent name={by} />
      </Link>
    ),
    spend,
    parts: cost.pairs.filter(({ agent_id }) => agent_id === by),
  }));
  const models = cost.models.map((spend) => ({
    key: spend.model ?? "",
    name: <Model cost={cost} model={spend.model} />,
    spend,
    parts: [spend],
  }));
  const priced = total.revisions - total.unpriced;
  return (
    <>
      <div className="stats">
        <Stat label="Recorded cost" value={dollars(total.cost_usd)} note={`from ${plural(priced, "revision")}`} />
        <Stat
          label="Tokens"
          value={tokens(total.tokens)}
          note={`by ${plural(cost.models.filter(({ model }) => model).length, "model")}`}
        />
        <Stat
          label="Mean cost"
          value={dollars(total.cost_usd === null ? null : total.cost_usd / priced)}
          note="where it is known"
        />
        <Stat label="Unknown cost" value={count(total.unpriced)} note={`of ${plural(total.revisions, "revision")}`} />
      </div>
      {total.cost_usd === null && (
        <Card>
          <Empty
            icon={Coins}
            title="No revision gives its cost"
            command="cosm commit -m INTENT --model NAME --tokens 1200 --cost 0.02"
          >
            Cost is what agents record with their work. cosm never estimates it.
          </Empty>
        </Card>
      )}
      {total.cost_usd !== null && <Days cost={cost} />}
      {total.revisions > 0 && (
        <div className="columns even">
          <Table cost={cost} heading="Agent" rows={agents} />
          <Table cost={cost} heading="Model" rows={models} />
        </div>
      )}
    </>
  );
}

export function CostPage(): ReactNode {
  const days = countIn(useView().days);
  const query = useOperation("cost", { days }, { keepsLast: true });
  const choices = PERIODS.map(([key, label]) => ({ key, label, href: hrefOf({ page: "cost", days: key }) }));
  return (
    <div className="page stack">
      <div className="row wrap">
        <h1 className="grow">Cost</h1>
        <Choices look="segments" label="Period" choices={choices} current={String(days ?? "")} />
      </div>
      <Loaded query={query}>{(cost) => <Report cost={cost} />}</Loaded>
    </div>
  );
}
