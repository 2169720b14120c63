import { axon, type NeuronContext } from "cosm/signals";
import { operate } from "../operate.ts";

type Landing = { revision: string; intent: string; signatures: string[] };

/** Finds the callers that a landing has left behind, and has them repaired if a person agrees. */
export async function review({ revision, intent, signatures }: Landing, context: NeuronContext): Promise<object> {
  const { changes } = await operate(context, "diff", { revision });
  const followed = new Set(changes.map(({ address }) => address));
  const repairs = [];
  for (const symbol of signatures) {
    const { callers: all } = await operate(context, "callers", { symbol });
    const callers = all.flatMap(({ address, confidence }) =>
      confidence === "exact" && !followed.has(address) ? address : [],
    );
    if (callers.length === 0) continue;
    const reason = `"${intent}" changed its signature, and not ${callers.join(", ")}.`;
    if (!(await context.permit("repair the callers", { scope: { symbol, revision }, reason }))) continue;
    const prompt = `The signature of ${symbol} has changed: ${intent}. Make its callers follow.`;
    const input = { symbol, callers, prompt, subjects: callers };
    repairs.push(await context.call({ neuron: "fixer", input, timeoutMs: 1_800_000 }));
  }
  return { repairs };
}

export const reviewer = axon({
  id: "reviewer",
  neuron: review,
  on: { event: "revision.landed", when: ({ payload }) => (payload.snapshot as Landing).signatures.length > 0 },
  effectors: ["cosm"],
  engrams: ["decisions"],
  calls: ["fixer"],
});
