// Who is signed in, and what they may do.
import { type UseQueryResult, useQuery } from "@tanstack/react-query";
import { createContext, use } from "react";
import type { z } from "zod";
import type { Level, Session } from "../../src/model/access.ts";
import type { universesSchema } from "../../src/server/routes/session.ts";
import { request, token } from "../shared/api.ts";
import { useAddress } from "../shared/navigation.tsx";

export type Listed = z.infer<typeof universesSchema>["universes"][number];

interface Standing extends Session {
  universes: Listed[];
}

export const StandingContext = createContext<Standing | undefined>(undefined);

/** It never loads without a token. */
export function useStandingQuery(): UseQueryResult<Standing> {
  return useQuery({
    queryKey: ["standing"],
    queryFn: async () => {
      const session = await request<Session>("/api/session");
      return { ...session, ...(await request<Pick<Standing, "universes">>("/api/universes")) };
    },
    enabled: token.get() !== "",
  });
}

export function useStanding(): Standing {
  const standing = use(StandingContext);
  if (!standing) throw new Error("Nobody is signed in");
  return standing;
}

/** Empty on the list of universes. `cosm serve` has only one, which is at `/` since its name may be any folder's. */
export function useUniverseName(): string {
  const [standing, { pathname }] = [use(StandingContext), useAddress()];
  return (standing?.local && standing.universes[0]?.name) || pathname.replace(/^\/|\/$/g, "");
}

/** Only decides what is offered: the server checks each request itself. */
export function useMay(needed: Exclude<Level, "read">): boolean {
  const universe = useUniverseName();
  const level = useStanding().universes.find(({ name }) => name === universe)?.level;
  return level === "admin" || level === needed;
}
