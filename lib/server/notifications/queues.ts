export const ANNOUNCE = "announce";
export const DELIVER = "deliver";

export interface AnnounceJob {
  /** Of a notice. */
  id: string;
}

export interface DeliverJob {
  id: string;
  /** How many tries came before. A job that no longer fits its delivery does nothing. */
  attempts: number;
}
