import { QueryClient, QueryClientProvider } from "@tanstack/react-query";
import { createRoot } from "react-dom/client";
import { ApiError, takeTokenFromAddress, token } from "../shared/api.ts";
import { Boundary } from "../shared/states.tsx";
import { useStored } from "../shared/stored.ts";
import { applyTheme } from "../shared/theme.tsx";
import { App } from "./app.tsx";
import "../shared/index.css";
import "./styles/index.css";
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

function WithCache(): ReactNode {
  const [client] = useState(newClient);
  return (
    <QueryClientProvider client={client}>
      <App />
    </QueryClientProvider>
  );
}

/** Each token has a cache of its own, so that nothing which one could read is shown to the next. */
function Root(): ReactNode {
  return (
    <Boundary>
      <WithCache key={useStored(token)} />
    </Boundary>
  );
}

takeTokenFromAddress();
addEventListener("hashchange", takeTokenFromAddress);
applyTheme();
createRoot(document.getElementById("app") ?? document.body).render(<Root />);
