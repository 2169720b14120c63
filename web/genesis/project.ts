// What the page asks of its server, and the changes that it sends there.
import { type UseQueryResult, useMutation, useQuery, useQueryClient } from "@tanstack/react-query";
import type { Part } from "../../src/brain/design/design.ts";
import type { Board, Code, Edit, Edited } from "../../src/brain/design/studio.ts";
import type { TrialReport } from "../../src/brain/project/trial.ts";
import { request } from "../shared/api.ts";

const BOARD_MS = 700;
const TRIAL_MS = 350;

const ask = <Answer>(name: string, body?: object): Promise<Answer> => request(`/api/genesis/${name}`, { body });

/** A refused token is not tried again and again, which would lock the address out. */
function usePolled<Answer>(name: string, everyMs: number): UseQueryResult<Answer> {
  return useQuery({
    queryKey: [name],
    queryFn: () => ask<Answer>(name),
    refetchInterval: ({ state }) =>
      state.error && "status" in state.error && state.error.status === 401 ? false : everyMs,
    refetchOnWindowFocus: "always",
    retry: false,
  });
}

export const useBoard = (): UseQueryResult<Board> => usePolled("board", BOARD_MS);
export const useTrial = (): UseQueryResult<TrialReport> => usePolled("trial", TRIAL_MS);

export function useCode({ key, version }: Part): UseQueryResult<Code> {
  return useQuery({
    queryKey: ["code", key, version],
    queryFn: () => ask<Code>(`code?${new URLSearchParams({ key })}`),
    placeholderData: (last) => last,
    gcTime: 0,
  });
}

export interface Order {
  send(name: "run" | "stop" | "task" | "answer", body?: object): void;
  error: Error | null;
}

export function useOrder(): Order {
  const client = useQueryClient();
  const { mutate, error } = useMutation({
    mutationFn: ([name, body = {}]: Parameters<Order["send"]>) => ask(name, body),
    onSettled: () => client.invalidateQueries({ queryKey: ["trial"] }),
  });
  return { send: (...order) => mutate(order), error };
}

type Unversioned<Each> = Each extends unknown ? Omit<Each, "version"> & { version?: string } : never;
export type Change =
  Unversioned<Edit> | { verb: "init" | "undo" | "redo" } | { verb: "move"; positions: Board["positions"] };

/** Changes go one at a time, each against the version of its module that the page has by then, unless it names one. */
export function useChange(): (change: Change) => Promise<Partial<Edited>> {
  const client = useQueryClient();
  return useMutation({
    scope: { id: "change" },
    mutationFn: (change: Change) => {
      const { verb } = change;
      if (verb === "init" || verb === "undo" || verb === "redo" || verb === "move")
        return ask<Partial<Edited>>(verb, change);
      const parts = client.getQueryData<Board>(["board"])?.parts;
      const version = parts?.find(({ key }) => "key" in change && key === change.key)?.version ?? "";
      return ask<Edited>("edit", { ...change, version: ("version" in change && change.version) || version });
    },
    onSettled: () => client.invalidateQueries({ queryKey: ["board"] }),
  }).mutateAsync;
}

/** Makes a change and tells the person how it went. Resolves to whether it was made. */
export type Act = (change: Change) => Promise<boolean>;
