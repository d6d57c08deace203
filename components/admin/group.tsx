import type { ReactNode } from "react";

export function Group({ title, about, children }: { title: string; about: string; children: ReactNode }): ReactNode {
  return (
    <section
      aria-label={title}
      className="grid gap-x-8 gap-y-3 pb-5 not-last:border-b lg:grid-cols-[15rem_minmax(0,1fr)]"
    >
      <div>
        <h2 className="text-base font-semibold">{title}</h2>
        <p className="text-muted">{about}</p>
      </div>
      <div className="min-w-0 space-y-3">{children}</div>
    </section>
  );
}
