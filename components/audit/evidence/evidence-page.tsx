"use client";

import { useQuery } from "@tanstack/react-query";
import { Lock, Printer } from "lucide-react";
import { useParams } from "next/navigation";
import type { ReactNode } from "react";
import type { RunEvidence } from "@/lib/contract/audit";
import { useMe } from "../../api/me";
import { get } from "../../api/request";
import { Button } from "../../ui/button";
import { Empty } from "../../ui/empty";
import { Loading } from "../../ui/loading";
import { PageHeader } from "../../ui/page-header";
import { ExportMenu } from "../export-menu";
import { RecordLinks } from "../record-links";
import { useAudits } from "../use-audits";
import { EvidenceSheet } from "./evidence-sheet";
import { PrintSheet } from "./print-sheet";

export function EvidencePage(): ReactNode {
  const { id } = useParams<{ id: string }>();
  const { actor } = useMe();
  const audits = useAudits();
  // A document as of one moment: it does not change while it is read, and is made anew at each visit.
  const query = useQuery({
    queryKey: ["evidence", id],
    queryFn: () => get<RunEvidence>(`/runs/${id}/evidence`),
    enabled: audits,
    staleTime: Infinity,
    gcTime: 0,
    refetchInterval: false,
  });
  const evidence = query.data;
  return (
    <>
      <PageHeader title={<span className="max-sm:sr-only">Evidence</span>}>
        <RecordLinks runId={id} current="Evidence" />
        {evidence && (
          <>
            <ExportMenu filters={{ run_id: id }} />
            <Button variant="primary" icon={Printer} onClick={() => print()}>
              <span className="max-sm:sr-only">Print or save as PDF</span>
            </Button>
          </>
        )}
      </PageHeader>
      {!audits ? (
        <Empty icon={Lock} title="Evidence is for auditors and admins">
          <p>It verifies the record, which your role may not do. You can read the run's events and replay it.</p>
        </Empty>
      ) : !evidence ? (
        <Loading query={query} />
      ) : (
        <>
          <div
            role="region"
            aria-label="The evidence"
            tabIndex={0}
            className="relative flex-1 overflow-y-auto bg-canvas -outline-offset-2 md:p-6"
          >
            <div className="mx-auto max-w-4xl bg-surface p-4 md:rounded-lg md:border md:p-10 md:shadow-xs">
              <EvidenceSheet evidence={evidence} reader={actor} />
            </div>
          </div>
          <PrintSheet footer={`${evidence.run.id} · head ${evidence.head.hash}`}>
            <EvidenceSheet evidence={evidence} reader={actor} whole />
          </PrintSheet>
        </>
      )}
    </>
  );
}
