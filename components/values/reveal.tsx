import { useMutation } from "@tanstack/react-query";
import { Eye, EyeOff } from "lucide-react";
import { useMemo, type ReactNode } from "react";
import type { RevealBody, Revealed } from "@/lib/contract/privacy";
import { mayDecide } from "@/lib/core/actor";
import { holdsMask } from "@/lib/core/mask";
import { useMe } from "../api/me";
import { post } from "../api/request";
import { Button } from "../ui/button";
import { ErrorNotice } from "../ui/notice";
import { Batched } from "../ui/section";
import { Text } from "./text";
import { Value } from "./value";

interface RevealProps {
  runId: string;
  item: RevealBody;
  /** What the page shows of the item. Nothing is offered unless it holds a mask. */
  shown: unknown;
}

/** The way to read what a mask hides, so that nobody has to approve what they cannot see. */
export function Reveal({ runId, item, shown }: RevealProps): ReactNode {
  const { actor } = useMe();
  const reveal = useMutation({
    mutationFn: (asked: { item: RevealBody; shown: unknown }) => post<Revealed>(`/runs/${runId}/reveal`, asked.item),
    gcTime: 0,
  });
  const isMasked = useMemo(() => holdsMask(shown), [shown]);
  if (!isMasked || !mayDecide(actor)) return null;
  // Once the item has changed, what was revealed may no longer be what stands there.
  const secrets = reveal.variables?.shown === shown ? reveal.data?.secrets : undefined;
  return (
    <div role="group" aria-label="Masked values" className="space-y-2">
      <div className="flex flex-wrap items-center justify-between gap-x-3 gap-y-1">
        <p className="flex-1 basis-40 text-xs text-muted">
          {secrets ? "The record says that you revealed these." : "Secrets are masked. Revealing goes on the record."}
        </p>
        <Button
          icon={secrets ? EyeOff : Eye}
          busy={reveal.isPending}
          onClick={() => (secrets ? reveal.reset() : reveal.mutate({ item, shown }))}
        >
          {secrets ? "Hide" : "Reveal"}
        </Button>
      </div>
      <ErrorNotice error={reveal.error} />
      {secrets?.length === 0 && <p className="text-muted">Nothing is hidden: the text itself says “[masked]”.</p>}
      {!!secrets?.length && (
        <ul className="card divide-y">
          <Batched items={secrets}>
            {({ path, value }) => (
              <li key={path} className="grid px-3 py-1.5">
                <code className="min-w-0 text-xs/5 text-muted">
                  <Text>{path}</Text>
                </code>
                <Value value={value} />
              </li>
            )}
          </Batched>
        </ul>
      )}
    </div>
  );
}
