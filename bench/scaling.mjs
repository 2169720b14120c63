// Ten times the code, from Go's standard library. Ten copies of one corpus would not do: each content is parsed once.
import { copyCorpus } from "./support/corpora.mjs";
import { timeAndPeak } from "./support/measure.mjs";
import { cosm } from "./support/programs.mjs";

export function scaling({ quick }) {
  const small = copyCorpus("go", { lines: quick ? 2000 : 100_000 });
  const large = copyCorpus("go", { lines: 10 * small.lines });
  const [before, after] = [small, large].map(({ folder }) => timeAndPeak(cosm(folder, "init")).seconds);
  return [
    { label: `init of ${large.size}`, unit: "s", value: after, against: [`of ${small.size}`, before], atMost: 12 },
  ];
}
