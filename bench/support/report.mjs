// A row is `{ label, unit, value, against?: [name, value], atMost?, atLeast? }`.
// The bound is on the ratio where there is something to compare with, and otherwise on the value.

const figure = (value, unit = "") =>
  `${value.toLocaleString("en-US", value < 100 ? { maximumSignificantDigits: 3 } : { maximumFractionDigits: 0 })} ${unit}`.trim();

const scoreOf = ({ value, against }) => (against ? value / against[1] : value);

export function isMissed(row) {
  return scoreOf(row) > row.atMost || scoreOf(row) < row.atLeast;
}

export function rowText(row) {
  const { label, unit, value, against, atMost, atLeast } = row;
  const parts = [`${label}: ${figure(value, unit)}`];
  if (against) parts.push(`${against[0]} ${figure(against[1], unit)}`, `ratio ${figure(scoreOf(row))}`);
  if ((atMost ?? atLeast) !== undefined) {
    const bound = figure(atMost ?? atLeast, against ? "" : unit);
    parts.push(`target ${atMost === undefined ? "≥" : "≤"} ${bound} ${isMissed(row) ? "MISSED" : "met"}`);
  }
  return parts.join(" · ");
}
