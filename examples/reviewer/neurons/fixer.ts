import { cosmAgent } from "cosm";
import { axon, type Fields, type NeuronContext } from "cosm/signals";
import { operate } from "../operate.ts";

/** Adds a last argument to each call. It counts brackets, so one inside a string would mislead it. */
function withArgument(source: string, name: string, argument: string): string {
  const starts = [...source.matchAll(/([\w$]+)\(/g)].filter(([, callee]) => callee === name);
  return starts.reduceRight((text, { index, 0: opening }) => {
    let end = index + opening.length;
    for (let depth = 1; end < text.length; end++) {
      depth += Number(text[end] === "(") - Number(text[end] === ")");
      if (depth === 0) break;
    }
    const before = text.slice(0, end).replace(/,?\s*$/, "");
    return `${before}${before.endsWith("(") ? "" : ", "}${argument}${text.slice(before.length)}`;
  }, source);
}

/** With no model it knows one repair: for a new last parameter, whose value it asks for. The gates judge the result. */
export async function addArgument(input: Fields, context: NeuronContext): Promise<object> {
  const { symbol, callers } = input as { symbol: string; callers: string[] };
  const name = symbol.replace(/.*[#.]/, "");
  const argument = String(await context.ask(`What should callers pass as the new last argument of ${name}?`));
  await operate(context, "lease.acquire", { symbols: callers });
  const edits = [];
  for (const caller of callers) {
    const { source } = await operate(context, "show", { symbol: caller });
    edits.push({ op: "edit" as const, symbol: caller, source: withArgument(source, name, argument) });
  }
  const { revision } = await operate(context, "apply", { edits, intent: `Pass ${argument} to ${name}`, release: true });
  try {
    await operate(context, "verify", {});
  } catch (error) {
    await operate(context, "undo", { revision });
    throw error;
  }
  return { revision, changed: callers };
}

export const fixer = axon({
  id: "fixer",
  neuron: process.env.COSM_MODEL ? cosmAgent({ cwd: "." }) : addArgument,
  effectors: ["cosm"],
});
