import { CircleCheck } from "lucide-react";
import { useEffect, useState, type ReactNode } from "react";

const SHOWN_MS = 4000;
const toasts = new EventTarget();

/** Confirms something that worked. A failure is shown in place, where it stays. */
export function toast(message: string): void {
  toasts.dispatchEvent(new MessageEvent("toast", { data: message }));
}

export function Toaster(): ReactNode {
  const [shown, setShown] = useState<MessageEvent<string> | null>(null);
  useEffect(() => {
    const show = (event: Event): void => setShown(event as MessageEvent<string>);
    toasts.addEventListener("toast", show);
    const timer = setTimeout(() => setShown(null), SHOWN_MS);
    return () => {
      toasts.removeEventListener("toast", show);
      clearTimeout(timer);
    };
  }, [shown]);

  return (
    <div role="status" className="pointer-events-none fixed inset-x-3 top-3 z-50 flex justify-center">
      {shown && (
        <p className="flex items-center gap-2 rounded-lg bg-ink px-3 py-2 font-medium text-surface shadow-lg">
          <CircleCheck />
          {shown.data}
        </p>
      )}
    </div>
  );
}
