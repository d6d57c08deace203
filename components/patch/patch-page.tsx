"use client";

import { useParams } from "next/navigation";
import type { ReactNode } from "react";
import type { PatchView } from "@/lib/contract/patches";
import { awaitsDecision } from "@/lib/core/patch/patch";
import { useLive } from "../api/queries";
import { RoutingFacts } from "../queue/routing";
import { PageHeader } from "../ui/page-header";
import { PatchPane } from "./patch-pane";

export function PatchPage(): ReactNode {
  const { id } = useParams<{ id: string }>();
  const patch = useLive<PatchView>(`/patches/${encodeURIComponent(id)}`).data;
  return (
    <>
      <PageHeader title="Patch">
        <div className="flex flex-wrap items-center gap-x-2.5 text-xs text-muted">
          {patch && awaitsDecision(patch) && <RoutingFacts routing={patch} />}
        </div>
      </PageHeader>
      <PatchPane key={id} id={id} />
    </>
  );
}
