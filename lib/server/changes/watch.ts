/** One waiter's wake-ups. One that comes between two waits is remembered. */
export class Watch {
  private woken = false;
  private endWait: (() => void) | undefined;

  constructor(
    private readonly stopping: AbortSignal,
    readonly close: () => void = () => {},
  ) {}

  wake(): void {
    this.woken = true;
    this.endWait?.();
  }

  /** Resolves with true at a change, and with false at the timeout, when `signal` aborts, and at shutdown. */
  async changed(timeoutMs: number, signal?: AbortSignal): Promise<boolean> {
    if (!this.woken && !signal?.aborted && !this.stopping.aborted) {
      await new Promise<void>((resolve) => {
        const end = (): void => {
          clearTimeout(timer);
          signal?.removeEventListener("abort", end);
          resolve();
        };
        const timer = setTimeout(end, Math.max(timeoutMs, 0));
        signal?.addEventListener("abort", end);
        this.endWait = end;
      });
    }
    const { woken } = this;
    this.woken = false;
    return woken;
  }
}
