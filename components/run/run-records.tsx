import { Download, FileCheck, History, Rewind } from "lucide-react";
import type { ReactNode } from "react";
import type { PatchedPlan, RunView } from "@/lib/contract/runs";
import { stringifyJson } from "@/lib/core/json";
import { get, withParams } from "../api/request";
import { useAudits } from "../audit/use-audits";
import { Link } from "../ui/link";

const ITEM = "flex h-8 items-center gap-1.5 rounded-md px-2 text-xs text-muted hover:bg-subtle hover:text-ink";

/** What is kept of a run, and where to read it. On a phone, only the icons show. */
export function RunRecords({ run, onDownload }: { run: RunView; onDownload: () => void }): ReactNode {
  const pages = [
    { label: "History", icon: History, href: withParams("/history", { run_id: run.id }) },
    ...(run.erased ? [] : [{ label: "Replay", icon: Rewind, href: `/runs/${run.id}/replay` }]),
    ...(useAudits() ? [{ label: "Evidence", icon: FileCheck, href: `/runs/${run.id}/evidence` }] : []),
  ];
  return (
    <div role="group" aria-label="Records of the run" className="-mr-2 ml-auto flex items-center">
      {pages.map(({ label, icon: Icon, href }) => (
        <Link key={label} href={href} prefetch={false} aria-label={`${label} of this run`} className={ITEM}>
          <Icon className="size-3.5" />
          <span className="max-md:hidden">{label}</span>
        </Link>
      ))}
      {!run.imported && !run.erased && (
        <button
          type="button"
          aria-label="Download the plan"
          title="The plan as patched, to start another run with"
          className={ITEM}
          onClick={onDownload}
        >
          <Download className="size-3.5" />
          <span className="max-md:hidden">Download the plan</span>
        </button>
      )}
    </div>
  );
}

export async function downloadPlan({ id, plan_version }: RunView): Promise<void> {
  const plan = await get<PatchedPlan>(`/runs/${id}/plan`);
  const href = URL.createObjectURL(new Blob([stringifyJson(plan, 2), "\n"], { type: "application/json" }));
  Object.assign(document.createElement("a"), { href, download: `${id}-plan-v${plan_version}.json` }).click();
  URL.revokeObjectURL(href);
}
