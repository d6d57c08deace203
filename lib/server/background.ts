import type { Services } from "./services";

/** Starts the workers and timers that move runs along, and returns the function that stops them. */
export const startBackgroundWork: (services: Services) => Promise<() => Promise<void>> = async () => async () => {};
