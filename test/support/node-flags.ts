/**
 * PGlite and Prisma run as WebAssembly. Optimising it takes seconds on another core, which no test lives long enough
 * to win back.
 */
export const NODE_FLAGS = ["--liftoff-only"];
