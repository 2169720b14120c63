// The table of operations over HTTP. The types are the server's own, so the page cannot drift from it.
import {
  type UseMutationResult,
  type UseQueryResult,
  useMutation,
  useQuery,
  useQueryClient,
} from "@tanstack/react-query";
import type { InputOf, OperationName, OutputOf } from "../../src/index.ts";
import { request } from "../shared/api.ts";
import { useUniverseName } from "./session.ts";

export type { OutputOf };

export const universePath = (universe: string): string => `/api/universes/${encodeURIComponent(universe)}`;

export function run<Name extends OperationName>(
  universe: string,
  name: Name,
  body: InputOf<Name>,
  signal?: AbortSignal,
): Promise<OutputOf<Name>> {
  return request(`${universePath(universe)}/operations/${name}`, { body, signal });
}

interface QueryOptions {
  /** By default the one in the address. */
  universe?: string;
  enabled?: boolean;
  refetchInterval?: number;
  /** Shows the answer to the last input while the next one loads. */
  keepsLast?: boolean;
  /** The answer can never change, so no event refreshes it. */
  isFixed?: boolean;
  /** The answer changes only with this, so no event refreshes it. */
  version?: string;
}

export function useOperation<Name extends OperationName>(
  name: Name,
  input: InputOf<Name>,
  { universe: other, keepsLast, isFixed, version, ...options }: QueryOptions = {},
): UseQueryResult<OutputOf<Name>> {
  const current = useUniverseName();
  const universe = other ?? current;
  return useQuery<OutputOf<Name>>({
    queryKey: [universe, name, input, version],
    queryFn: ({ signal }) => run(universe, name, input, signal),
    ...(keepsLast && { placeholderData: (last) => last }),
    ...((isFixed || version !== undefined) && { staleTime: "static" }),
    ...options,
  });
}

/** Done in the token's own name. */
export function useAction<Name extends OperationName>(
  name: Name,
): UseMutationResult<OutputOf<Name>, Error, InputOf<Name>> {
  const [universe, client] = [useUniverseName(), useQueryClient()];
  return useMutation({
    mutationFn: (input) => run(universe, name, input),
    onSettled: () => void client.invalidateQueries({ queryKey: [universe] }),
  });
}
