// The tokens that `context` saves over reading whole files, and over what a careful agent does with grep.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { countTokens } from "gpt-tokenizer/encoding/o200k_base";
import { initUniverse, openUniverse } from "../dist/index.js";
import { run } from "./support/programs.mjs";
import { copyProject } from "./support/projects.mjs";
import { calledSymbols, percentile, seededSample } from "./support/sample.mjs";

const DEFAULT_BUDGET = 8000;
const count = (text) => countTokens(text, { disallowedSpecial: new Set() });

/** The context at the default budget, or at the first doubling of it that leaves out no direct user and no source. */
async function wholeContext(open, symbol) {
  for (let budget = DEFAULT_BUDGET; ; budget *= 2) {
    const context = await open.run("context", { symbol, budget });
    if (!context.left_out.some((what) => /^[\d,]+ (users?|tests?|lines? of its source)$/.test(what)))
      return { ...context, budget };
  }
}

async function savingsOf(open, folder, { address, path, qualified_name }) {
  const { text, tokens, budget } = await wholeContext(open, address);
  const { callers } = await open.run("callers", { symbol: address });
  for (const { address: caller, sites } of callers) {
    const missing = sites.find(
      (site) => caller !== address && !text.includes(`${site.line}: ${site.text.slice(0, 40)}`),
    );
    if (missing) throw new Error(`The context of ${address} lacks the call in ${caller} at line ${missing.line}`);
  }
  const { impact } = await open.run("impact", { symbol: address });
  const tokensIn = (radius) => {
    const paths = new Set([path, ...radius.filter(({ confidence }) => confidence === "exact").map((one) => one.path)]);
    return [...paths].reduce((sum, one) => sum + count(readFileSync(join(folder, one), "utf8")), 0);
  };
  const name = qualified_name.split(".").at(-1).replace(/~\d+$/, "");
  const included = `--include=*.${path.split(".").at(-1)}`;
  const matches = run({ argv: ["grep", "-rnwF", "-C3", included, "--", name, "."], cwd: folder });
  const grep = count(matches) + count((await open.run("show", { symbol: address })).source);
  const saved = (instead) => 100 * (1 - tokens / instead);
  return {
    files: saved(tokensIn(impact)),
    direct: saved(tokensIn(impact.filter(({ depth }) => depth === 1))),
    grep: saved(grep),
    isOver: budget > DEFAULT_BUDGET,
  };
}

export function tokensOn(name) {
  return async ({ quick }) => {
    const folder = copyProject(name);
    await initUniverse(folder);
    const open = await openUniverse(folder, { agent: "bench", watch: true });
    try {
      const savings = [];
      for (const symbol of seededSample(calledSymbols(await open.run("graph.export", {})), quick ? 10 : 200))
        savings.push(await savingsOf(open, folder, symbol));
      const spread = (label, key, atLeast) => {
        const at = (share) =>
          percentile(
            savings.map((one) => one[key]),
            share,
          );
        return {
          label: `${label} (10th to 90th percentile ${at(0.1).toFixed(0)} to ${at(0.9).toFixed(0)})`,
          unit: "%",
          value: at(0.5),
          atLeast,
        };
      };
      return [
        spread(`median saving of ${savings.length} against the radius's files`, "files", 90),
        spread("against the direct users' files alone", "direct"),
        spread("against grep -C3 and the symbol", "grep"),
        {
          label: "symbols that need more than the default budget",
          value: savings.filter(({ isOver }) => isOver).length,
        },
      ];
    } finally {
      await open.close();
    }
  };
}
