// The commands that agents run most, on 2,000 files of Go's standard library, against starting Node to do nothing.
import { copyCorpus } from "./support/corpora.mjs";
import { bodyOf, editByCommand } from "./support/edits.mjs";
import { medianMs } from "./support/measure.mjs";
import { bareNode, cosm, run } from "./support/programs.mjs";

const PATH = "bufio/bufio.go";
const ADDRESS = `${PATH}#Reader.ReadString`;

export async function startup({ quick }) {
  const { folder, size } = copyCorpus("go", { files: quick ? 20 : 2000, including: [PATH] });
  run(cosm(folder, "init"));
  const body = bodyOf(folder, ADDRESS);
  const ms = await medianMs(quick ? 1 : 15, {
    node: () => run(bareNode),
    impact: () => run(cosm(folder, "impact", ADDRESS)),
    "lease acquire": () => run(cosm(folder, "lease", "acquire", ADDRESS)),
    edit: (round) => editByCommand(folder, ADDRESS, body.startingWith(`\t_ = ${round}`)),
    // So that each acquire is a new grant.
    release: () => run(cosm(folder, "lease", "release")),
  });
  return Object.entries({ impact: 5, "lease acquire": 5, edit: 8 }).map(([name, atMost]) => ({
    label: `${name} on ${size}`,
    unit: "ms",
    value: ms[name],
    against: ["node -e 0", ms.node],
    atMost,
  }));
}
