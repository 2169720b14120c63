// What the requests about links answer where there is no server. Apart from their schemas, which a hook never loads.
import { CosmError } from "../../model/errors.ts";
import type { LinkRequests } from "./index.ts";

export function withoutNeighbours(name: () => Promise<string>): LinkRequests {
  const refuse = async (): Promise<never> => {
    const hint = "Put both on one server first: cosm push http://HOST:PORT/NAME";
    throw new CosmError("invalid", "Only universes on a topocosm can be linked", hint);
  };
  return { links: async () => ({ universe: await name(), uses: [], used_by: [] }), link: refuse, unlink: refuse };
}
