import { useQuery } from "@tanstack/react-query";
import { RefreshCw, Shield, ShieldCheck, ShieldX } from "lucide-react";
import { useState, type ReactNode } from "react";
import type { LogStatus, Verification } from "@/lib/contract/audit";
import { count } from "@/lib/core/text";
import { get, withParams } from "../api/request";
import { Button } from "../ui/button";
import { Link } from "../ui/link";
import { Ago } from "../ui/time";
import { useAudits } from "./use-audits";

// Verifying reads the whole record, so it is not repeated with each change.
const FRESH_MS = 5 * 60_000;
/** A longer record is verified only on request. */
const MOST_VERIFIED_UNASKED = 5000;

/** Of one run, or with an empty id, of the whole record. Only those who may verify see it. */
export function VerificationStatus({ runId }: { runId: string }): ReactNode {
  return useAudits() && (runId ? <Status runId={runId} /> : <WholeRecord />);
}

function WholeRecord(): ReactNode {
  const [asked, setAsked] = useState(false);
  const { data, error } = useQuery({
    queryKey: ["verification", "status"],
    queryFn: () => get<LogStatus>("/audit/status"),
    refetchInterval: false,
  });
  if (asked || (data && !data.problem && data.sealed + data.unsealed <= MOST_VERIFIED_UNASKED))
    return <Status runId="" />;
  const problem = error ? `The record could not be verified. ${error.message}` : data?.problem;
  return (
    <Bar
      isBad={Boolean(data?.problem)}
      button={
        <Button variant="ghost" icon={RefreshCw} onClick={() => setAsked(true)}>
          <span className="max-sm:sr-only">Verify every event</span>
        </Button>
      }
    >
      {problem ? (
        <span className="py-1 text-bad">{problem}</span>
      ) : data ? (
        <>
          <Shield />
          <span>
            <strong className="font-medium text-ink">The seal on {count(data.sealed, "event")} holds.</strong>{" "}
            <span className="max-sm:sr-only">A record this long is read through only when you ask.</span>
          </span>
        </>
      ) : (
        "Verifying the record…"
      )}
    </Bar>
  );
}

function Status({ runId }: { runId: string }): ReactNode {
  const { data, error, isFetching, dataUpdatedAt, refetch } = useQuery({
    queryKey: ["verification", runId],
    queryFn: () => get<Verification>("/audit/verify", { run_id: runId }),
    staleTime: FRESH_MS,
    refetchInterval: false,
  });
  const subject = runId ? "This run's record" : "The record";
  const fault = data?.first_fault;
  return (
    <Bar
      isBad={Boolean(fault)}
      button={
        <Button variant="ghost" icon={RefreshCw} busy={isFetching} onClick={() => void refetch()}>
          <span className="max-sm:sr-only">Verify again</span>
        </Button>
      }
    >
      {error ? (
        <span className="text-bad">
          {subject} could not be verified. {error.message}
        </span>
      ) : !data ? (
        "Verifying the record…"
      ) : data.ok ? (
        <>
          <ShieldCheck className="text-good" />
          <span>
            <strong className="font-medium text-good">{subject} verifies.</strong>{" "}
            <span className="max-sm:sr-only">
              {count(data.events, "event")} checked <Ago at={new Date(dataUpdatedAt).toISOString()} />.{" "}
              {howSealed(data)}
            </span>
          </span>
        </>
      ) : (
        <>
          <ShieldX className="text-bad" />
          <span className="py-1 text-bad">
            <strong className="font-semibold">{subject} does not verify.</strong>{" "}
            {fault?.stream && `Stream ${fault.stream}, event ${fault.seq}: `}
            {fault?.message}{" "}
            {fault?.stream && !runId && (
              <Link className="link" href={withParams("/history", { run_id: fault.stream, kind: "all" })}>
                See that stream
              </Link>
            )}
          </span>
        </>
      )}
    </Bar>
  );
}

function Bar({ isBad, button, children }: { isBad: boolean; button: ReactNode; children: ReactNode }): ReactNode {
  return (
    <div
      className={`flex shrink-0 items-center gap-2 border-b py-0.5 pr-2 pl-4 text-xs ${isBad ? "bg-bad-soft" : "bg-canvas"}`}
    >
      <p role="status" className="flex min-w-0 flex-1 items-center gap-2 text-muted">
        {children}
      </p>
      {button}
    </div>
  );
}

function howSealed({ events, unsealed }: Verification): string {
  if (unsealed === 0) return "All are sealed.";
  return `Sealed so far: ${(events - unsealed).toLocaleString("en")}.`;
}
