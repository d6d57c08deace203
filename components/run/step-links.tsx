import { Fragment, type ReactNode } from "react";
import type { RunView } from "@/lib/contract/runs";
import { withParams } from "../api/request";
import { titleOf } from "../plan-graph/graph-step";
import { Link } from "../ui/link";
import { Line } from "../values/text";

const MOST = 6;

/** The first few of some steps by title, each a link to its place in the run. */
export function StepLinks({ run, ids }: { run: RunView; ids: string[] }): ReactNode {
  return (
    <span>
      {ids.slice(0, MOST).map((id, index) => {
        const step = run.steps.find((each) => each.id === id);
        return (
          <Fragment key={id}>
            {index > 0 && ", "}
            <Link className="link" prefetch={false} href={withParams(`/runs/${run.id}`, { step: id })}>
              <Line>{step ? titleOf(step, run.open) : id}</Line>
            </Link>
          </Fragment>
        );
      })}
      {ids.length > MOST && ` and ${(ids.length - MOST).toLocaleString("en")} more`}
    </span>
  );
}
