import type { LucideIcon } from "lucide-react";
import type { ReactNode } from "react";

export function Empty({
  icon: Icon,
  title,
  children,
}: {
  icon: LucideIcon;
  title: string;
  children?: ReactNode;
}): ReactNode {
  return (
    <div className="m-auto flex w-full max-w-xl flex-col items-center gap-3 px-5 py-12 text-center text-muted [&>p]:text-balance">
      <span className="grid size-10 place-items-center rounded-xl border bg-canvas">
        <Icon className="size-5" />
      </span>
      <h2 className="text-base font-semibold text-ink">{title}</h2>
      {children}
    </div>
  );
}
