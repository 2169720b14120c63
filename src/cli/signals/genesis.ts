import { statSync } from "node:fs";
import { Studio } from "../../brain/design/studio.ts";
import { linkTypes } from "../../brain/project/library.ts";
import { Trial } from "../../brain/project/trial.ts";
import { CosmError } from "../../model/errors.ts";
import { useOptimiser } from "../../model/optimiser.ts";
import { startPageServer } from "../../server/page-server.ts";
import { genesisRoutes } from "../../server/routes/genesis.ts";
import { parseAddress } from "../../signals/synapse/address.ts";
import type { Invocation, Outcome } from "../command.ts";
import { busOf } from "../commands/bus-flags.ts";
import { pageOptions, showPage } from "../show-page.ts";
import { projectFolder } from "./brain.ts";

const PORT = 7072;

export async function serveGenesis(invocation: Invocation): Promise<Outcome> {
  useOptimiser();
  const root = projectFolder(invocation);
  if (statSync(root, { throwIfNoEntry: false })?.isFile())
    throw new CosmError("usage", `${root} is a file`, "Name the project's folder.");
  const bus = busOf(invocation.given);
  if (bus.url && parseAddress(bus.url).scheme === "memory")
    throw new CosmError("usage", "Genesis runs a project in another process", "Name a bus that is not in memory.");
  linkTypes(root);
  const trial = new Trial(root, invocation.cwd, bus);
  const server = await startPageServer(genesisRoutes(new Studio(root), trial), pageOptions(invocation, PORT));
  await showPage(server, `Genesis, for ${root},`, invocation, { root });
  await trial.stop();
  return { text: () => "" };
}
