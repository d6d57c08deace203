"use client";

import { WifiOff } from "lucide-react";
import { useRouter } from "next/navigation";
import { useEffect, type ReactNode } from "react";
import type { Me } from "@/lib/contract/access";
import { MeContext } from "../api/me";
import { useLive } from "../api/queries";
import { RequestError, withParams } from "../api/request";
import { useLiveUpdates } from "../api/use-live-updates";
import { Loading } from "../ui/loading";
import { Toaster } from "../ui/toast";
import { AccountMenu } from "./account-menu";
import { DemoBar } from "./demo-bar";
import { Logo } from "./logo";
import { Navigation } from "./navigation";

export function Shell({ children }: { children: ReactNode }): ReactNode {
  const me = useLive<Me>("/me");
  const router = useRouter();
  const signedOut = me.error instanceof RequestError && me.error.status === 401;
  useEffect(() => {
    if (!signedOut) return;
    const here = location.pathname + location.search;
    router.replace(withParams("/sign-in", { next: here === "/" ? null : here }));
  }, [signedOut, router]);

  if (signedOut) return null;
  if (!me.data) return <main className="flex h-dvh">{me.error && <Loading query={me} />}</main>;
  return (
    <MeContext value={me.data}>
      <Frame>{children}</Frame>
    </MeContext>
  );
}

function Frame({ children }: { children: ReactNode }): ReactNode {
  const connected = useLiveUpdates();
  return (
    <div className="grid h-dvh grid-cols-[minmax(0,1fr)] grid-rows-[auto_minmax(0,1fr)_auto] md:grid-cols-[12rem_minmax(0,1fr)] md:grid-rows-[auto_minmax(0,1fr)]">
      <header className="flex h-12 items-center justify-between pr-2 pl-4 md:h-16">
        <a href="#main" className="card fixed -top-20 left-2 z-50 p-2 focus:top-2">
          Skip to the content
        </a>
        <Logo />
        <AccountMenu />
      </header>
      <Navigation />
      <main
        id="main"
        tabIndex={-1}
        className="relative row-start-2 flex flex-col overflow-hidden border-y bg-surface outline-none md:col-start-2 md:row-span-2 md:row-start-1 md:my-2 md:mr-2 md:rounded-xl md:border md:shadow-xs"
      >
        <DemoBar />
        <div role="status">
          {!connected && (
            <p className="flex items-center gap-2 border-b bg-warn-soft px-4 py-1.5 font-medium text-warn">
              <WifiOff /> Connection lost. What you see may be out of date. Reconnecting…
            </p>
          )}
        </div>
        {children}
      </main>
      <Toaster />
    </div>
  );
}
