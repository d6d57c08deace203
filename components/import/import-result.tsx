import { X } from "lucide-react";
import type { ReactNode } from "react";
import type { ImportAnswer } from "@/lib/contract/imports";
import { count } from "@/lib/core/text";
import { Badge } from "../ui/badge";
import { Button } from "../ui/button";
import { Link } from "../ui/link";
import { CHECK_STATUS } from "../ui/looks";
import { Batched } from "../ui/section";
import { CutLine, Line, Text } from "../values/text";

const WORST_FIRST = Object.keys(CHECK_STATUS);

interface ImportResultProps {
  name: string;
  answer: ImportAnswer;
  onClose: () => void;
}

export function ImportResult({
  name,
  answer: { runs, damaged, damaged_count },
  onClose,
}: ImportResultProps): ReactNode {
  const sorted = runs.toSorted((a, b) => WORST_FIRST.indexOf(a.check_status) - WORST_FIRST.indexOf(b.check_status));
  const faulty = runs.filter((run) => run.check_status !== "success").length;
  return (
    <div className="card divide-y overflow-hidden shadow-xs">
      <div className="flex items-center justify-between gap-2 bg-canvas py-1 pr-1 pl-3">
        <p role="alert" className="min-w-0">
          <strong className="font-medium">
            <Line>{name}</Line>:
          </strong>{" "}
          {count(runs.length, "run")}, {faulty === 0 ? "none" : faulty.toLocaleString("en")} with findings.
          {damaged_count > 0 && ` ${count(damaged_count, "record")} could not be read.`}
        </p>
        <Button variant="ghost" icon={X} aria-label="Close the result" onClick={onClose} />
      </div>
      {runs.length > 0 && (
        <ul aria-label="Imported runs" className="max-h-72 divide-y overflow-y-auto">
          <Batched items={sorted}>
            {({ id, goal, calls, check_status }) => (
              <li key={id}>
                <Link
                  href={`/runs/${id}`}
                  prefetch={false}
                  className="flex items-center gap-3 px-3 py-2 -outline-offset-2 hover:bg-canvas"
                >
                  <span className="flex shrink-0 sm:w-28">
                    <Badge look={CHECK_STATUS[check_status]} />
                  </span>
                  <CutLine className="font-medium">{goal}</CutLine>
                  <span className="ml-auto shrink-0 text-xs text-muted">{count(calls, "call")}</span>
                </Link>
              </li>
            )}
          </Batched>
        </ul>
      )}
      {damaged.length > 0 && (
        <ul
          aria-label="Damaged records"
          tabIndex={0}
          className="max-h-40 space-y-1 overflow-y-auto bg-warn-soft px-3 py-2 -outline-offset-2"
        >
          <Batched items={damaged}>
            {({ line, message }, index) => (
              <li key={index}>
                <strong className="font-medium text-warn">Line {line}:</strong> <Text>{message}</Text>
              </li>
            )}
          </Batched>
          {damaged_count > damaged.length && <li>And {(damaged_count - damaged.length).toLocaleString("en")} more.</li>}
        </ul>
      )}
    </div>
  );
}
