// Commands against a server on loopback, beside the same commands on a local universe; and push and clone.
import { cpSync } from "node:fs";
import { join } from "node:path";
import { copyCorpus } from "./support/corpora.mjs";
import { scratchFolder } from "./support/folders.mjs";
import { medianMs } from "./support/measure.mjs";
import { cosm, run } from "./support/programs.mjs";
import { startServer, TOKEN } from "./support/servers.mjs";

const PATH = "bufio/bufio.go";
const ADDRESS = `${PATH}#Reader.ReadString`;

const runIn = (folder, args, input) => run({ ...cosm(folder, ...args), env: { COSM_TOKEN: TOKEN }, input });

const COMMANDS = {
  impact: (folder) => runIn(folder, ["impact", ADDRESS]),
  "lease acquire": (folder) => runIn(folder, ["lease", "acquire", ADDRESS]),
  edit: (folder, round) => {
    const source = `func (b *Reader) ReadString(delim byte) (string, error) {\n\treturn "${round}", nil\n}\n`;
    runIn(folder, ["edit", ADDRESS, "--file", "-", "-m", "Benchmark"], source);
  },
};

function msOf(folder, ...args) {
  const began = performance.now();
  runIn(folder, args);
  return performance.now() - began;
}

export async function remote({ quick }) {
  const { folder: local, size } = copyCorpus("go", { files: quick ? 20 : 2000, including: [PATH] });
  const [pushed, clone] = [join(scratchFolder(), "pushed"), join(scratchFolder(), "clone")];
  const server = await startServer(["--data", scratchFolder()]);
  const url = `${server.url}/bench`;
  const row = (name, value, against) => ({ label: `${name} on ${size}`, unit: "ms", value, against });
  try {
    const init = ["init", msOf(local, "init")];
    cpSync(local, pushed, { recursive: true });
    const rows = [row("push", msOf(pushed, "push", url), init), row("clone", msOf(local, "clone", url, clone), init)];
    for (const [name, command] of Object.entries(COMMANDS)) {
      const ms = await medianMs(quick ? 1 : 15, {
        local: (round) => command(local, round),
        remote: (round) => command(clone, round),
      });
      rows.push(row(`${name} through a server`, ms.remote, ["local", ms.local]));
    }
    return rows;
  } finally {
    await server.stop();
  }
}
