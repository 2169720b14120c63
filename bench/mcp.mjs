// A read from a running MCP server, against the same command in a new process.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { countTokens } from "gpt-tokenizer";
import { copyCorpus } from "./support/corpora.mjs";
import { medianMs } from "./support/measure.mjs";
import { cosm, run } from "./support/programs.mjs";
import { calledSymbols, seededSample } from "./support/sample.mjs";

const READS = {
  show: ({ address }) => ({ symbol: address }),
  outline: ({ path }) => ({ path }),
  impact: ({ address }) => ({ symbol: address }),
  context: ({ address }) => ({ symbol: address }),
  search: ({ qualified_name }) => ({ query: qualified_name }),
  status: () => ({}),
};

async function ask(client, name, input) {
  const { content, isError } = await client.callTool({ name, arguments: input });
  if (isError) throw new Error(content[0].text);
  return content[0].text;
}

/** Speed that came from an old answer would not count. */
async function assertCurrent(client, folder, { path }, round) {
  const file = join(folder, path);
  const before = readFileSync(file, "utf8");
  writeFileSync(file, `${before}\nfunc saved${round}() {}\n`);
  const isSeen = (await ask(client, "outline", { path })).includes(`saved${round}`);
  writeFileSync(file, before);
  if (!isSeen || (await ask(client, "outline", { path })).includes(`saved${round}`))
    throw new Error(`The server missed a save of ${path}`);
}

export async function mcp({ quick }) {
  const { folder, size } = copyCorpus("go", { files: quick ? 50 : 2000 });
  run(cosm(folder, "init"));
  const rounds = quick ? 2 : 21;
  const targets = seededSample(calledSymbols(JSON.parse(run(cosm(folder, "graph", "export")))), rounds + 1);
  const [command, ...args] = cosm(folder, "mcp").argv;
  const client = new Client({ name: "bench", version: "1" });
  await client.connect(new StdioClientTransport({ command, args, cwd: folder }));
  try {
    const menu = (await client.listTools()).tools.map(({ name, description, inputSchema }) => ({
      name,
      description,
      inputSchema,
    }));
    const rows = [
      {
        label: "the tools' descriptions and input schemas",
        unit: "tokens",
        value: countTokens(JSON.stringify(menu)),
        atMost: 2500,
      },
    ];
    for (const [round, target] of targets.entries()) await assertCurrent(client, folder, target, round);
    for (const [name, inputOf] of Object.entries(READS)) {
      const { warm, cold } = await medianMs(rounds, {
        warm: (round) => ask(client, name, inputOf(targets[round])),
        cold: (round) => run(cosm(folder, name, ...Object.values(inputOf(targets[round])))),
      });
      rows.push({
        label: `${name} by the command line, on ${size}`,
        unit: "ms",
        value: cold,
        against: ["by MCP", warm],
        atLeast: 10,
      });
    }
    return rows;
  } finally {
    await client.close();
  }
}
