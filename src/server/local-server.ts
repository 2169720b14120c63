// cosm serve: the dashboard over one universe, for the person at this machine.
import { type PageServer, type PageServerOptions, startPageServer } from "./page-server.ts";
import type { Hosted } from "./route.ts";
import { eventRoutes } from "./routes/events.ts";
import { operationRoute } from "./routes/operations.ts";
import { dashboardRoutes } from "./routes/pages.ts";
import { sessionRoutes } from "./routes/session.ts";
import { servedOperations } from "./served-operations.ts";

/** Besides these, it runs only what reads. */
const REVIEWING = ["proposal.comment", "proposal.approve", "proposal.request-changes"];

export function startLocalServer(hosted: Hosted, options: PageServerOptions): Promise<PageServer> {
  const open = servedOperations.filter(({ operation }) => operation.readOnly || REVIEWING.includes(operation.name));
  const routes = [...sessionRoutes, ...open.map(operationRoute), ...eventRoutes, ...dashboardRoutes];
  return startPageServer(routes, options, hosted);
}
