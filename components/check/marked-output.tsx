import { useEffect, useMemo, useRef, useState, type ReactNode } from "react";
import type { Evidence } from "@/lib/core/check/report";
import type { Json } from "@/lib/core/json";
import { count } from "@/lib/core/text";
import { Text } from "../values/text";
import { markEvidence } from "./mark-evidence";

const CONTEXT = 600;

/** An output with the evidence highlighted, scrolled to the first of it. */
export function MarkedOutput({ output, evidence }: { output: Json; evidence: Evidence[] }): ReactNode {
  const stretches = useMemo(() => markEvidence(output, evidence), [output, evidence]);
  const box = useRef<HTMLDivElement>(null);
  useEffect(() => {
    const first = box.current?.querySelector<HTMLElement>(":scope > mark");
    box.current?.scrollTo({ top: (first?.offsetTop ?? 0) - box.current.clientHeight / 2 });
  }, [stretches]);
  return (
    <div
      ref={box}
      role="group"
      aria-label="The output, with the evidence marked"
      tabIndex={0}
      className="relative max-h-64 overflow-y-auto bg-canvas px-3 py-2 font-mono text-xs -outline-offset-2"
    >
      {stretches.map(({ text, marked }, index) =>
        marked ? (
          <mark key={index} className="rounded-sm bg-bad-soft px-0.5 font-semibold text-bad ring-1 ring-bad/50">
            <Text>{text}</Text>
          </mark>
        ) : (
          <Folded key={index} text={text} />
        ),
      )}
    </div>
  );
}

/** Leaves out the middle of a long stretch, so that evidence deep in an output shows with what is around it. */
function Folded({ text }: { text: string }): ReactNode {
  const [whole, setWhole] = useState(false);
  if (whole || text.length < 3 * CONTEXT) return <Text>{text}</Text>;
  const start = text.slice(0, CONTEXT).replace(/[\ud800-\udbff]$/, "");
  const end = text.slice(-CONTEXT).replace(/^[\udc00-\udfff]/, "");
  return (
    <>
      <Text>{start}</Text>
      <button type="button" className="link block min-h-6 font-sans font-medium" onClick={() => setWhole(true)}>
        Show the {count(text.length - start.length - end.length, "character")} between
      </button>
      <Text>{end}</Text>
    </>
  );
}
