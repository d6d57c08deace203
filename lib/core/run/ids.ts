type Kind = "att" | "esc" | "pat" | "rec";

/** An id names its run and the event that made it, so a request finds its run without an index that spans runs. */
export function recordId(kind: Kind, runId: string, seq: number): string {
  return `${kind}_${runId.slice("run_".length)}_${seq}`;
}

export function runIdOf(id: string): string | null {
  const key = /^(?:att|esc|pat|rec)_([0-9a-z]+)_\d+$/.exec(id)?.[1];
  return key === undefined ? null : `run_${key}`;
}
