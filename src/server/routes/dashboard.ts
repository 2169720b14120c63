import type { Route } from "../route.ts";

export const dashboardRoutes: Route[] = [];
