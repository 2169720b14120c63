// HTTP as a Receptor. The server is loaded only when one starts.
import type { Receptor } from "../dendrite/dendrite.ts";
import type { Errand } from "./errand.ts";
import type { Place } from "./port.ts";
import { checkReceptor, type ReceptorSpec } from "./receptor.ts";

export interface ListeningReceptor extends Receptor {
  /** Set while it listens. */
  url?: string;
}

/** `POST /tasks` takes a task's input, and `POST /questions/ID` an answer. */
export function httpReceptor(spec: ReceptorSpec & Place): ListeningReceptor {
  checkReceptor(spec);
  const receptor: ListeningReceptor = {
    role: "receptor",
    id: spec.id,
    start: async (dendrite) => {
      const [{ openPort }, { taskRoutes }] = await Promise.all([import("./port.ts"), import("./task-routes.ts")]);
      const errands = new Set<Errand>();
      const { url, close } = await openPort(spec.id, spec, taskRoutes(spec, dendrite, errands));
      receptor.url = url;
      return {
        stop: async () => {
          receptor.url = undefined;
          for (const errand of errands) errand.stop();
          close();
        },
      };
    },
  };
  return receptor;
}
