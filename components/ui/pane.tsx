import { useEffect, useRef, type ReactNode } from "react";
import { useKeys } from "./use-keys";

interface PaneProps {
  label: string;
  /** When this changes, the content is shown from its top. */
  scrollKey?: string;
  controls?: ReactNode;
  children: ReactNode;
}

/** Content that scrolls, over controls that stay in reach. On a phone they follow the content, so it is read first. */
export function Pane({ label, scrollKey, controls, children }: PaneProps): ReactNode {
  const content = useRef<HTMLDivElement>(null);
  useEffect(() => {
    content.current?.scrollIntoView({ block: "start" });
  }, [scrollKey]);
  function scroll(by: number): void {
    // Which of the two scrolls depends on the width.
    const article = content.current?.parentElement;
    for (const box of [article, article?.parentElement]) box?.scrollBy({ top: by * innerHeight });
  }
  useKeys({
    J: { label: "Scroll down", group: "Move", repeats: true, run: () => scroll(0.4) },
    K: { label: "Scroll up", group: "Move", repeats: true, run: () => scroll(-0.4) },
  });
  return (
    <div className="relative flex min-h-0 min-w-0 flex-1 flex-col overflow-y-auto">
      <article aria-label={label} className="relative flex-1 md:min-h-48 md:overflow-y-auto">
        <div ref={content} className="mx-auto max-w-5xl space-y-5 p-4 md:px-6 md:py-5 [&_dt]:min-w-20">
          {children}
        </div>
      </article>
      {controls && (
        <div role="group" aria-label="Decide" className="shrink-0 border-t bg-canvas">
          <div className="mx-auto max-w-5xl space-y-2.5 px-4 py-3 md:px-6">{controls}</div>
        </div>
      )}
    </div>
  );
}
