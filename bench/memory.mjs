// The peak memory of init on the first million lines of Go's standard library.
import { copyCorpus } from "./support/corpora.mjs";
import { timeAndPeak } from "./support/measure.mjs";
import { cosm } from "./support/programs.mjs";

export function memory({ quick }) {
  const { folder, size } = copyCorpus("go", { lines: quick ? 5000 : 1_000_000 });
  const { megabytes } = timeAndPeak(cosm(folder, "init"));
  return [{ label: `peak memory of init on ${size}`, unit: "MB", value: megabytes, atMost: 1000 }];
}
