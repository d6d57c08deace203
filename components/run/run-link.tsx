import { Workflow } from "lucide-react";
import type { ReactNode } from "react";
import { withParams } from "../api/request";
import { Link } from "../ui/link";
import { CutLine } from "../values/text";

export function RunLink({ id, goal, stepId }: { id: string; goal: string; stepId?: string | null }): ReactNode {
  return (
    <Link
      href={withParams(`/runs/${id}`, { step: stepId })}
      prefetch={false}
      className="flex min-h-6 w-fit max-w-full min-w-0 items-center gap-1.5 rounded text-muted hover:text-ink hover:underline"
    >
      <Workflow className="size-3.5" />
      <CutLine>{goal}</CutLine>
    </Link>
  );
}
