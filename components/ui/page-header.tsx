import type { ReactNode } from "react";

interface PageHeaderProps {
  title: ReactNode;
  /** Stands next to the title, while the children stand at the far end. */
  beside?: ReactNode;
  children?: ReactNode;
}

export function PageHeader({ title, beside, children }: PageHeaderProps): ReactNode {
  return (
    <header className="flex min-h-12 shrink-0 flex-wrap items-center gap-2 border-b px-4 py-1.5">
      <h1 className={beside ? "mr-2 font-semibold" : "mr-auto font-semibold"}>{title}</h1>
      {beside}
      {children}
    </header>
  );
}
