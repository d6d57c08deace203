export interface Outcome {
  ok: boolean;
  /** Any person may read this, so it names no destination. */
  problem: string | null;
  /** What the receiver or the network said, for admins. */
  detail: string | null;
  /** Set if another try may work: the least wait before it. */
  retryAfterS?: number;
  /** The receiver wants no more messages. */
  gone?: boolean;
}

export const DELIVERED: Outcome = { ok: true, problem: null, detail: null };

export interface Sending {
  /** The same for every try of one message. */
  id: string;
  allowedNetworks: readonly string[];
  signal: AbortSignal;
}
