import { QueryClient, QueryClientProvider } from "@tanstack/react-query";
import { createRoot } from "react-dom/client";
import { ApiError, takeTokenFromAddress, token } from "./api.ts";
import { Boundary } from "./states.tsx";
import { useStored } from "./stored.ts";
import { applyTheme } from "./theme.tsx";
import "./index.css";
import { type ReactNode, useState } from "react";

function newClient(): QueryClient {
  return new QueryClient({
    defaultOptions: {
      // A server on this machine can be reached when the browser says it is offline.
      mutations: { networkMode: "always" },
      queries: {
        networkMode: "always",
        // Events say when an answer is out of date.
        staleTime: 30_000,
        retry: (failures, error) => failures < 2 && error instanceof ApiError && error.isPassing,
        retryDelay: 400,
      },
    },
  });
}

function WithCache({ children }: { children: ReactNode }): ReactNode {
  const [client] = useState(newClient);
  return <QueryClientProvider client={client}>{children}</QueryClientProvider>;
}

/** Each token has a cache of its own, so that nothing which one could read is shown to the next. */
function Root({ children }: { children: ReactNode }): ReactNode {
  return (
    <Boundary>
      <WithCache key={useStored(token)}>{children}</WithCache>
    </Boundary>
  );
}

export function mount(app: ReactNode): void {
  takeTokenFromAddress();
  addEventListener("hashchange", takeTokenFromAddress);
  applyTheme();
  createRoot(document.getElementById("app") ?? document.body).render(<Root>{app}</Root>);
}
