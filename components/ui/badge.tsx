import clsx from "clsx";
import type { ReactNode } from "react";
import { FILL, TEXT, type Look } from "./tone";

export function Badge({ look: { label, tone, icon: Icon } }: { look: Look }): ReactNode {
  return (
    <span
      className={clsx(
        "inline-flex h-5 shrink-0 items-center gap-1 rounded px-1.5 text-xs font-medium whitespace-nowrap",
        FILL[tone],
        TEXT[tone],
      )}
    >
      <Icon className="size-3" />
      {label}
    </span>
  );
}

export function LookIcon({
  look: { label, tone, icon: Icon },
  className,
}: {
  look: Look;
  className?: string;
}): ReactNode {
  return <Icon role="img" aria-label={label} className={clsx(TEXT[tone], className)} />;
}
