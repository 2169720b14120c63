import type { Route } from "../route.ts";

export const seamRoutes: Route[] = [];
