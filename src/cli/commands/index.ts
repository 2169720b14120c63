import { type CommandSpec, GROUPS } from "../command.ts";
import { agentCommands } from "./agent.ts";
import { brainCommands } from "./brain.ts";
import { careCommands } from "./care.ts";
import { dispatchCommands } from "./dispatch.ts";
import { driftCommand } from "./drift.ts";
import { exploringCommands } from "./exploring.ts";
import { findingCommands } from "./finding.ts";
import { fleetCommands } from "./fleet.ts";
import { fleetRunningCommands } from "./fleet-running.ts";
import { fleetSharingCommands } from "./fleet-sharing.ts";
import { fleetWatchingCommands } from "./fleet-watching.ts";
import { gitCheckoutCommands } from "./git-checkout.ts";
import { gitDriverCommands } from "./git-driver.ts";
import { gitHistoryCommands } from "./git-history.ts";
import { historyCommands } from "./history.ts";
import { hostCommands } from "./hosts.ts";
import { leaseCommands } from "./leases.ts";
import { linkCommands } from "./links.ts";
import { lspCommands } from "./lsp.ts";
import { mcpCommands } from "./mcp.ts";
import { modelCommands } from "./models.ts";
import { prismCommands } from "./prism.ts";
import { propagateCommands } from "./propagate.ts";
import { proposalCommands } from "./proposals.ts";
import { readingCommands } from "./reading.ts";
import { remoteCommands } from "./remote.ts";
import { serveCommands } from "./serve.ts";
import { shellCommands } from "./shell.ts";
import { synapseCommands } from "./synapse.ts";
import { teamworkCommands } from "./teamwork.ts";
import { verificationCommands } from "./verification.ts";
import { writingCommands } from "./writing.ts";

/** Every command, in the order of the help. */
export const commands: readonly CommandSpec[] = [
  ...careCommands,
  ...readingCommands,
  ...findingCommands,
  ...exploringCommands,
  driftCommand,
  ...leaseCommands,
  ...writingCommands,
  ...teamworkCommands,
  ...historyCommands,
  ...proposalCommands,
  ...gitDriverCommands,
  ...gitCheckoutCommands,
  ...gitHistoryCommands,
  ...verificationCommands,
  ...agentCommands,
  ...propagateCommands,
  ...modelCommands,
  ...hostCommands,
  ...mcpCommands,
  ...lspCommands,
  ...shellCommands,
  ...remoteCommands,
  ...linkCommands,
  ...serveCommands,
  ...brainCommands,
  ...synapseCommands,
  ...dispatchCommands,
  ...prismCommands,
  ...fleetCommands,
  ...fleetRunningCommands,
  ...fleetWatchingCommands,
  ...fleetSharingCommands,
].sort((left, right) => GROUPS.indexOf(left.group) - GROUPS.indexOf(right.group));
