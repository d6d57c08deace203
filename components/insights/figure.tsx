import clsx from "clsx";
import { ArrowRight } from "lucide-react";
import { useId, type ReactNode } from "react";
import { Link } from "../ui/link";

interface FigureProps {
  title: string;
  definition: string;
  /** The number to take away, and the words that follow it. */
  headline?: [string, string];
  /** Shown in place of all else when there is nothing to count. */
  empty: string | false;
  link?: { label: string; href: string };
  className?: string;
  children: ReactNode;
}

export function Figure({ title, definition, headline, empty, link, className, children }: FigureProps): ReactNode {
  const id = useId();
  return (
    <section aria-labelledby={id} className={clsx("card flex min-w-0 flex-col gap-3 p-4", className)}>
      <div>
        <h3 id={id} className="font-semibold">
          {title}
        </h3>
        <p className="text-xs text-muted">{definition}</p>
      </div>
      {empty ? (
        <p className="grid min-h-24 flex-1 place-items-center rounded-md border border-dashed px-4 text-center text-muted">
          {empty}
        </p>
      ) : (
        <>
          {headline && (
            <p className="text-muted">
              <strong className="mr-1 text-2xl font-semibold tracking-tight text-ink">{headline[0]}</strong>{" "}
              {headline[1]}
            </p>
          )}
          {children}
          {link && (
            <Link
              href={link.href}
              prefetch={false}
              className="mt-auto flex min-h-6 w-fit items-center gap-1 text-xs text-accent hover:underline"
            >
              {link.label} <ArrowRight className="size-3" />
            </Link>
          )}
        </>
      )}
    </section>
  );
}
