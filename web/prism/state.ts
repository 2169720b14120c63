// What the page asks of its server, and the address that holds where the person is.
import { keepPreviousData, type UseQueryResult, useQuery } from "@tanstack/react-query";
import { createContext, use } from "react";
import { request } from "../shared/api.ts";
import { useAddress } from "../shared/navigation.tsx";

const REFRESH_MS = 400;

export const PausedContext = createContext(false);

export function useLive<Answer>(path: string, query: Record<string, string | undefined> = {}): UseQueryResult<Answer> {
  const given = Object.entries(query).filter((entry): entry is [string, string] => Boolean(entry[1]));
  const address = `/api/prism/${path}?${new URLSearchParams(given)}`;
  const isPaused = use(PausedContext);
  return useQuery({
    queryKey: [address],
    queryFn: ({ signal }) => request<Answer>(address, { signal }),
    refetchInterval: isPaused ? false : REFRESH_MS,
    refetchOnWindowFocus: !isPaused,
    placeholderData: keepPreviousData,
    // Each run and filter that was ever looked at would otherwise be kept for minutes.
    gcTime: 0,
  });
}

export type Place = Partial<Record<"view" | "run" | "signal" | "words" | "type" | "state" | "before", string>>;

/** Where the person is, and the address of that with some of it changed. */
export function usePlace(): [Place, (changes: Place) => string] {
  const place: Place = Object.fromEntries(useAddress().searchParams);
  const hrefWith = (changes: Place): string =>
    `/?${new URLSearchParams(Object.entries({ ...place, ...changes }).filter(([, value]) => value))}`;
  return [place, hrefWith];
}
