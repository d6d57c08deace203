import type { ReactNode } from "react";

export function PageHeader({ title, children }: { title: ReactNode; children?: ReactNode }): ReactNode {
  return (
    <header className="flex min-h-12 shrink-0 flex-wrap items-center gap-2 border-b px-4 py-1.5">
      <h1 className="mr-auto font-semibold">{title}</h1>
      {children}
    </header>
  );
}
