/** Resolves at the first SIGINT, SIGTERM or SIGHUP. Later ones are ignored, since npm passes on what a terminal sends. */
export function stopSignal(): Promise<void> {
  return new Promise((resolve) => {
    for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, () => resolve());
  });
}
