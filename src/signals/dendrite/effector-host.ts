// Serves the tools of a Dendrite's effectors.

import { isFields } from "../codec.ts";
import type { Fields, Signal } from "../envelope.ts";
import { type Effector, LIST_TOOLS, type Toolbox } from "../participants/effector.ts";
import { numberIn, present, textIn } from "../participants/payloads.ts";
import { type Hub, TOOL_TIMEOUT_MS } from "./actions.ts";
import { Activity } from "./activity.ts";
import { isEndOf } from "./endings.ts";
import { groupName } from "./neuron-host.ts";
import { addressed, firstPage, responder } from "./serving.ts";
import { Slots } from "./slots.ts";
import { WORK } from "./wire.ts";

interface Hosted {
  effector: Effector;
  kind: string;
  toolbox: Toolbox;
  slots: Slots;
}

function catalogue({ tools }: Toolbox, args: Fields): Fields {
  return { tools: firstPage(tools.slice(numberIn(args.offset) ?? 0)), total: tools.length };
}

export class EffectorHost {
  readonly #hub: Hub;
  readonly #hosted = new Map<string, Hosted>();

  constructor(hub: Hub) {
    this.#hub = hub;
  }

  /** Gives its kind, and the names of its tools. */
  async add(effector: Effector): Promise<{ kind: string; capabilities: string[] }> {
    const { id, kind = "tools" } = effector;
    const toolbox = await effector.open();
    this.#hosted.set(id, { effector, kind, toolbox, slots: new Slots(effector) });
    await this.#hub.wire.share(WORK, "TOOL_CALL", groupName("effectors", this.#hosted.keys()), this.#onCall);
    return { kind, capabilities: toolbox.tools.map(({ name }) => name) };
  }

  async close(): Promise<void> {
    await Promise.all([...this.#hosted.values()].map(({ toolbox }) => toolbox.close?.()));
  }

  readonly #onCall = (call: Signal): void => {
    if (this.#hub.stops?.hasOvertaken(call)) return;
    const tool = textIn(call.payload.tool) ?? "";
    const all = addressed(this.#hosted, call);
    // Among all of a kind, one that lacks the tool must not answer before one that has it.
    const able = all.filter(({ toolbox }) => toolbox.tools.some(({ name }) => name === tool));
    for (const hosted of call.directed?.id || tool === LIST_TOOLS ? all : able) this.#serve(hosted, tool, call);
  };

  #serve({ effector, toolbox, slots }: Hosted, tool: string, call: Signal): void {
    const { args = {}, call_id } = call.payload;
    const always = present({ tool, call_id: textIn(call_id) });
    const { send, fail } = responder(this.#hub.wire, call, effector.id, "TOOL_RESULT", always);
    const activity = new Activity(this.#hub, effector.id, call);
    const patienceMs = numberIn(call.meta.timeout_ms) ?? effector.timeoutMs ?? TOOL_TIMEOUT_MS;
    activity.begin({
      slots,
      timeoutMs: Math.min(patienceMs, effector.timeoutMs ?? patienceMs),
      work: () => {
        if (!isFields(args)) throw new Error("A tool's args must be an object");
        return tool === LIST_TOOLS ? catalogue(toolbox, args) : toolbox.call(tool, args, activity);
      },
      onResult: (result = null) => send({ result }).catch(fail),
      onFailure: (error) => isEndOf(error, call.trace_id) || fail(error),
    });
  }
}
