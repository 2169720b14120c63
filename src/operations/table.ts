// The table of operations. The CLI does not import it: each command loads only the module that it needs.
import * as care from "./care.ts";
import { drift } from "./drift.ts";
import { exploringOperations } from "./exploring.ts";
import * as finding from "./finding.ts";
import { gitCheckoutOperations } from "./git-checkout.ts";
import { gitDriverOperations } from "./git-driver.ts";
import { gitHistoryOperations } from "./git-history.ts";
import * as history from "./history.ts";
import * as leases from "./leases.ts";
import { linkOperations } from "./links.ts";
import { memoryOperations } from "./memory.ts";
import { moleculeOperations } from "./molecules.ts";
import { overviewOperations } from "./overview.ts";
import { proposalOperations } from "./proposals.ts";
import * as reading from "./reading.ts";
import { remoteOperations } from "./remote.ts";
import { status } from "./status.ts";
import * as teamwork from "./teamwork.ts";
import { verificationOperations } from "./verification.ts";
import * as writing from "./writing.ts";

export const operations = {
  init: care.init,
  status,
  outline: reading.outline,
  show: reading.show,
  context: reading.context,
  search: finding.search,
  map: finding.map,
  embed: finding.embed,
  impact: reading.impact,
  "universe.inspect": reading.inspect,
  "graph.export": reading.graphExport,
  drift,
  diff: reading.diff,
  ...exploringOperations,
  "lease.acquire": leases.acquire,
  "lease.renew": leases.renew,
  "lease.release": leases.release,
  "lease.list": leases.list,
  "lease.break": leases.breakLease,
  edit: writing.edit,
  add: writing.add,
  remove: writing.remove,
  "import.add": writing.addImport,
  "import.remove": writing.removeImport,
  apply: writing.apply,
  rename: writing.rename,
  move: writing.move,
  commit: writing.commit,
  restore: writing.restore,
  "workspace.create": teamwork.workspaceCreate,
  "workspace.list": teamwork.workspaceList,
  "workspace.remove": teamwork.workspaceRemove,
  branch: teamwork.branch,
  switch: teamwork.switchTo,
  stack: teamwork.stack,
  sync: teamwork.sync,
  resolve: teamwork.resolve,
  land: teamwork.land,
  log: history.log,
  blame: history.blame,
  why: history.why,
  undo: history.undo,
  "op.log": history.operationLog,
  "op.undo": history.undoOperation,
  "prompt.erase": history.erasePrompts,
  ...gitHistoryOperations,
  ...gitCheckoutOperations,
  ...gitDriverOperations,
  ...proposalOperations,
  ...verificationOperations,
  ...memoryOperations,
  ...remoteOperations,
  ...overviewOperations,
  ...linkOperations,
  ...moleculeOperations,
  materialize: care.materialize,
  config: care.config,
  fsck: care.fsck,
  gc: care.gc,
  backup: care.backup,
};
