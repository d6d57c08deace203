import QuickLRU from "quick-lru";

/**
 * By attempt, the tallies that its result will need, which then come with the run's lock. A replica that did not hand
 * the attempt out takes one more trip for them.
 */
export const tallyHints = new QuickLRU<string, string[]>({ maxSize: 1000 });
