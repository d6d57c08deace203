/** How long a new key or token works. */
export const LIFETIMES = { never: "No expiry", "7d": "7 days", "30d": "30 days", "90d": "90 days", "365d": "1 year" };

export function expiryAfter(lifetime: string): string | null {
  return lifetime === "never" ? null : new Date(Date.now() + parseInt(lifetime) * 86_400_000).toISOString();
}
