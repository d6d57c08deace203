"use client";

import clsx from "clsx";
import { Eye, Lock } from "lucide-react";
import { usePathname } from "next/navigation";
import { Fragment, useEffect, useRef, type ReactNode } from "react";
import { useMe } from "../api/me";
import { Badge } from "../ui/badge";
import { Empty } from "../ui/empty";
import { Link } from "../ui/link";
import { PageHeader } from "../ui/page-header";
import { SECTIONS } from "./sections";

export function AdminFrame({ children }: { children: ReactNode }): ReactNode {
  const { role } = useMe().actor;
  return (
    <>
      <PageHeader title="Admin">
        {role === "auditor" && <Badge look={{ label: "Read only", tone: "neutral", icon: Eye }} />}
      </PageHeader>
      {role === "admin" || role === "auditor" ? (
        <div className="flex min-h-0 flex-1 max-lg:flex-col">
          <Sections />
          {children}
        </div>
      ) : (
        <Empty icon={Lock} title="This page is for admins and auditors">
          <p>Ask an admin to change people, keys, policy or channels.</p>
        </Empty>
      )}
    </>
  );
}

function Sections(): ReactNode {
  const path = usePathname();
  const nav = useRef<HTMLElement>(null);
  useEffect(() => {
    nav.current?.querySelector("[aria-current]")?.scrollIntoView({ block: "nearest", inline: "center" });
  }, [path]);
  return (
    <nav
      ref={nav}
      aria-label="Admin sections"
      className="flex shrink-0 gap-0.5 overflow-auto p-2 max-lg:border-b max-lg:py-1.5 lg:w-48 lg:flex-col lg:border-r"
    >
      {Object.values(SECTIONS).map(({ href, label, icon: Icon, group }, index, all) => (
        <Fragment key={href}>
          {group && group !== all[index - 1]?.group && (
            <p className="px-2 pt-4 pb-1 text-xs text-muted max-lg:hidden">{group}</p>
          )}
          <Link
            href={href}
            aria-current={path === href ? "page" : undefined}
            className={clsx(
              "flex h-8 shrink-0 items-center gap-2 rounded-md px-2.5 font-medium whitespace-nowrap pointer-coarse:h-10",
              path === href ? "bg-subtle" : "text-muted hover:bg-subtle hover:text-ink",
            )}
          >
            <Icon className="max-lg:hidden" />
            {label}
          </Link>
        </Fragment>
      ))}
    </nav>
  );
}
