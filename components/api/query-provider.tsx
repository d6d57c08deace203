"use client";

import { QueryClient, QueryClientProvider } from "@tanstack/react-query";
import { useState, type ReactNode } from "react";

const SLOW_POLL_MS = 30_000;

function createClient(): QueryClient {
  return new QueryClient({
    defaultOptions: {
      queries: {
        retry: false,
        networkMode: "always",
        // Changes are announced as hints, and heartbeats not at all.
        refetchInterval: SLOW_POLL_MS,
        // Sharing copies objects key by key, which would drop an argument named `__proto__`.
        structuralSharing: false,
      },
      // A decision made offline fails now. It must not be sent later, when the person has moved on.
      mutations: { networkMode: "always" },
    },
  });
}

export function QueryProvider({ children }: { children: ReactNode }): ReactNode {
  const [client] = useState(createClient);
  return <QueryClientProvider client={client}>{children}</QueryClientProvider>;
}
