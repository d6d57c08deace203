import { useEffect, useState } from "react";

const QUIET_MS = 600;

/**
 * True once `subject` has been on screen for a moment with no key pressed but Tab. So a held or doubled key, a double
 * click, or the rest of a sentence whose box has just gone, never decides what has just appeared.
 */
export function useArmed(subject: string): boolean {
  const [armedFor, setArmedFor] = useState<string | null>(null);
  const armed = armedFor === subject;
  useEffect(() => {
    if (armed) return;
    const start = (): number => window.setTimeout(() => setArmedFor(subject), QUIET_MS);
    let timer = start();
    function restart(event: KeyboardEvent): void {
      if (event.key === "Tab") return;
      clearTimeout(timer);
      timer = start();
    }
    document.addEventListener("keydown", restart);
    return () => {
      clearTimeout(timer);
      document.removeEventListener("keydown", restart);
    };
  }, [armed, subject]);
  return armed;
}
