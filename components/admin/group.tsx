import type { LucideIcon } from "lucide-react";
import type { ReactNode } from "react";

/** One section's page. The `footer` stays in reach while the rest scrolls. */
export function Sheet({
  label,
  footer,
  children,
}: {
  label: string;
  footer?: ReactNode;
  children: ReactNode;
}): ReactNode {
  return (
    <div className="flex min-h-0 min-w-0 flex-1 flex-col">
      <article aria-label={label} tabIndex={0} className="relative flex-1 overflow-y-auto -outline-offset-2">
        <div className="mx-auto max-w-4xl space-y-9 p-4 pb-12 md:px-8 md:pt-7">{children}</div>
      </article>
      {footer}
    </div>
  );
}

interface GroupProps {
  title: string;
  about: ReactNode;
  action?: ReactNode;
  children: ReactNode;
}

export function Group({ title, about, action, children }: GroupProps): ReactNode {
  return (
    <section aria-label={title} className="space-y-3">
      <div className="grid grid-cols-[minmax(0,1fr)_auto] items-center gap-x-6 gap-y-0.5">
        <h2 className="text-base font-semibold">{title}</h2>
        <div className="sm:row-span-2 sm:self-end">{action}</div>
        <p className="text-pretty text-muted max-sm:col-span-2">{about}</p>
      </div>
      {children}
    </section>
  );
}

/** Stands where a list would, and says what to do first. */
export function Blank({
  icon: Icon,
  title,
  children,
}: {
  icon: LucideIcon;
  title: string;
  children: ReactNode;
}): ReactNode {
  return (
    <div className="flex gap-3 rounded-lg border border-dashed border-edge/50 p-4 text-muted">
      <Tile icon={Icon} />
      <div className="min-w-0 space-y-0.5">
        <p className="font-medium text-ink">{title}</p>
        <div className="space-y-3">{children}</div>
      </div>
    </div>
  );
}

export function Tile({ icon: Icon }: { icon: LucideIcon }): ReactNode {
  return (
    <span className="grid size-8 shrink-0 place-items-center rounded-lg border bg-canvas text-muted">
      <Icon />
    </span>
  );
}
