import "./print.css";
import { useEffect, useState, type ReactNode } from "react";
import { createPortal, flushSync } from "react-dom";

/** What is printed in place of the page. It is drawn only while the browser prints, since it may be very long. */
export function PrintSheet({ footer, children }: { footer: string; children: ReactNode }): ReactNode {
  const [printing, setPrinting] = useState(false);
  useEffect(() => {
    const listening = new AbortController();
    addEventListener("beforeprint", () => flushSync(() => setPrinting(true)), { signal: listening.signal });
    addEventListener("afterprint", () => setPrinting(false), { signal: listening.signal });
    return () => listening.abort();
  }, []);
  if (!printing) return null;
  const margin = "font: 7pt sans-serif; color: #5d606b";
  return createPortal(
    <div className="print-sheet">
      <style>{`@page {
        margin: 16mm 16mm 20mm;
        @bottom-left { content: "${CSS.escape(footer)}"; ${margin} }
        @bottom-right { content: "Page " counter(page) " of " counter(pages); white-space: nowrap; ${margin} }
      }`}</style>
      {children}
    </div>,
    document.body,
  );
}
