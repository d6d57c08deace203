import clsx from "clsx";
import { useState, type ReactNode } from "react";
import { splitHidden } from "@/lib/core/hidden-characters";
import { clip, count } from "@/lib/core/text";

const FIRST_CHARACTERS = 10_000;
const LONGEST_LINE = 300;

function marked(text: string): ReactNode {
  return splitHidden(text).map((piece, index) =>
    "text" in piece ? (
      piece.text
    ) : (
      <mark
        key={index}
        title="An invisible character"
        className="mx-px rounded-sm bg-warn-soft px-0.5 font-mono text-[0.85em] text-warn ring-1 ring-warn/40"
      >
        {piece.times > 1 ? `${piece.code}×${piece.times}` : piece.code}
      </mark>
    ),
  );
}

/** Someone else's text, whole, with hidden characters marked. Only a huge one is cut, and that says so. */
export function Text({ children: text }: { children: string }): ReactNode {
  const [shown, setShown] = useState(FIRST_CHARACTERS);
  return (
    <>
      <bdi className="wrap-anywhere whitespace-pre-wrap">{marked(clip(text, shown))}</bdi>
      {text.length > shown && (
        <button type="button" className="link block min-h-6 font-sans font-medium" onClick={() => setShown(shown * 4)}>
          Show more ({count(text.length - shown + 1, "character")} left)
        </button>
      )}
    </>
  );
}

/** Someone else's text as a name, in a row or a heading. */
export function Line({ children: text }: { children: string }): ReactNode {
  return <bdi>{marked(clip(text, LONGEST_LINE))}</bdi>;
}

/** A `Line` that is cut where it has no room. It does the cutting itself, so right-to-left text too loses its end. */
export function CutLine({ className, children: text }: { className?: string; children: string }): ReactNode {
  return <bdi className={clsx("block truncate text-left", className)}>{marked(clip(text, LONGEST_LINE))}</bdi>;
}
