import clsx from "clsx";
import { LoaderCircle, type LucideIcon } from "lucide-react";
import type { ComponentProps, ReactNode } from "react";

const VARIANTS = {
  primary: "bg-solid text-on-solid shadow-xs hover:brightness-110",
  danger: "bg-solid-bad text-on-solid shadow-xs hover:brightness-110",
  plain: "border border-edge/40 bg-raised shadow-xs hover:bg-subtle",
  ghost: "text-muted hover:bg-subtle hover:text-ink",
};

interface ButtonProps extends ComponentProps<"button"> {
  variant?: keyof typeof VARIANTS;
  icon?: LucideIcon;
  /** Shows progress and takes no second press, but keeps the focus. */
  busy?: boolean;
  /** The key that does the same, to show. */
  shortcut?: string;
}

export function Button(props: ButtonProps): ReactNode {
  const { variant = "plain", icon: Icon, busy, shortcut, children, className, onClick, ...rest } = props;
  return (
    <button
      type="button"
      aria-disabled={busy}
      aria-keyshortcuts={shortcut}
      onClick={busy ? (event) => event.preventDefault() : onClick}
      className={clsx(
        "inline-flex h-8 shrink-0 items-center justify-center gap-1.5 rounded-md font-medium whitespace-nowrap",
        "disabled:cursor-not-allowed disabled:opacity-50 pointer-coarse:h-10",
        children === undefined ? "w-8 pointer-coarse:w-10" : "px-2.5",
        VARIANTS[variant],
        className,
      )}
      {...rest}
    >
      {busy ? <LoaderCircle className="size-3.5 animate-spin" /> : Icon && <Icon className="size-3.5" />}
      {children}
      {shortcut && <Key name={shortcut} />}
    </button>
  );
}

const KEY_NAMES: Record<string, string> = { Escape: "Esc", Enter: "↵", "Control+Enter": "Ctrl ↵" };

export function Key({ name }: { name: string }): ReactNode {
  return (
    <kbd
      aria-hidden
      className="inline-block min-w-4 rounded-sm border border-current/25 px-0.5 text-center font-sans text-[0.625rem]/3.5 uppercase max-md:hidden"
    >
      {KEY_NAMES[name] ?? name.replace(/^[A-Z]$/, "⇧$&")}
    </kbd>
  );
}
