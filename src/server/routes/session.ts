// What a client asks first: who it is, and which universes it has.
import * as z from "zod";
import { LEVELS, sessionSchema } from "../../model/access.ts";
import type { Route } from "../route.ts";

export const universesSchema = z.object({
  universes: z.array(z.object({ name: z.string(), level: z.enum(LEVELS).describe("The caller's access") })),
});

export const sessionRoutes: Route[] = [
  {
    method: "get",
    path: "/api/session",
    summary: "Who the token is, the names that it may use, and what it may do.",
    access: "token",
    output: sessionSchema,
    handle: ({ http, caller }) => http.json(caller.session),
  },
  {
    method: "get",
    path: "/api/universes",
    summary: "The universes that the token may read.",
    access: "token",
    output: universesSchema,
    async handle({ http, hub, caller }): Promise<Response> {
      const universes = (await hub.names()).flatMap((name) => {
        const level = LEVELS.findLast((one) => caller.may(name, one));
        return level ? [{ name, level }] : [];
      });
      return http.json({ universes });
    },
  },
];
