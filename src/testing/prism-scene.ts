import { setTimeout as sleep } from "node:timers/promises";
import { axon, effector, engram, type NeuronContext } from "../signals/index.ts";

/** A planner that recalls, meets a failing tool, calls another neuron, asks permission and remembers. */
export function plannerScene(pauseMs = 0) {
  async function plan({ site }: Record<string, unknown>, context: NeuronContext) {
    await context.recall("guests", { text: "Ada" });
    await context.callTool("weather", "forecast", { site });
    const { cents } = await context.call("pricer", { site });
    if (await context.permit("charge the card", { scope: { cents } }))
      await context.imprint("guests", { content: `Ada stays at ${site}` });
    return { booked: site };
  }
  const price = async (input: Record<string, unknown>, { callTool }: NeuronContext) => {
    const rate = await callTool("rates", "nightly", input);
    return { cents: rate.ok && rate.result };
  };
  const forecast = () => sleep(pauseMs).then(() => Promise.reject(new Error("The station is down")));
  return [
    axon({ id: "planner", capabilities: ["plan"], neuron: plan }),
    axon({ id: "pricer", neuron: price }),
    engram({ id: "guests", store: "memory" }),
    effector({ id: "weather", tools: { forecast: { description: "Tomorrow's weather", run: forecast } } }),
    effector({ id: "rates", tools: { nightly: { description: "A night's price", run: () => sleep(pauseMs, 1800) } } }),
  ];
}
