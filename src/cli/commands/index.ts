import { type CommandSpec, GROUPS } from "../command.ts";
import { careCommands } from "./care.ts";
import { driftCommand } from "./drift.ts";
import { exploringCommands } from "./exploring.ts";
import { findingCommands } from "./finding.ts";
import { gitCheckoutCommands } from "./git-checkout.ts";
import { gitDriverCommands } from "./git-driver.ts";
import { gitHistoryCommands } from "./git-history.ts";
import { historyCommands } from "./history.ts";
import { leaseCommands } from "./leases.ts";
import { proposalCommands } from "./proposals.ts";
import { readingCommands } from "./reading.ts";
import { teamworkCommands } from "./teamwork.ts";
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
].sort((left, right) => GROUPS.indexOf(left.group) - GROUPS.indexOf(right.group));
