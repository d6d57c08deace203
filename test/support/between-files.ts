import { afterAll, vi } from "vitest";

// A worker goes on to the next file with its modules loaded, so what a file faked must not outlast it.
afterAll(() => void vi.useRealTimers().unstubAllEnvs().unstubAllGlobals());
