import { useQueryClient, type UseQueryResult } from "@tanstack/react-query";
import { useRouter } from "next/navigation";
import { useEffect } from "react";
import type { Me } from "@/lib/contract/access";
import { useLive } from "../api/queries";
import { RequestError, withParams } from "../api/request";

function isSignedOut(error: unknown): boolean {
  return error instanceof RequestError && error.status === 401;
}

/** Who is signed in. With nobody, it is null, and leads to the sign-in page, which leads back to this address. */
export function useSession(): UseQueryResult<Me> | null {
  const client = useQueryClient();
  const router = useRouter();
  const me = useLive<Me>("/me");
  const signedOut = isSignedOut(me.error);
  const ended = me.data !== undefined;

  // Any request may be the first to find that the session is over.
  useEffect(
    () =>
      client.getQueryCache().subscribe((event) => {
        if (event.type !== "updated" || event.action.type !== "error" || event.query.queryKey[1] === "/me") return;
        if (isSignedOut(event.action.error))
          void client.invalidateQueries({ queryKey: ["live", "/me"] }, { cancelRefetch: false });
      }),
    [client],
  );
  useEffect(() => {
    if (!signedOut) return;
    const here = location.pathname + location.search + location.hash;
    router.replace(withParams("/sign-in", { next: here === "/" ? null : here, ended: ended || null }));
  }, [signedOut, ended, router]);

  return signedOut ? null : me;
}
