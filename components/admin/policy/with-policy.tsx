import type { ReactNode } from "react";
import type { Policy } from "@/lib/core/policy";
import { useLive } from "../../api/queries";
import { Loading } from "../../ui/loading";
import { Sheet } from "../group";

export function WithPolicy({ children }: { children: (policy: Policy) => ReactNode }): ReactNode {
  const policy = useLive<Policy>("/policy");
  if (policy.data) return children(policy.data);
  return (
    <Sheet label="Policy">
      <Loading query={policy} />
    </Sheet>
  );
}
