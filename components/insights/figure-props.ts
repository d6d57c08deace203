import type { Insights } from "@/lib/contract/insights";
import type { HistoryLink } from "../audit/history-filters";

export interface FigureProps {
  insights: Insights;
  /** The address of these events in the history, for the days that the figures cover. */
  behind: (filters: HistoryLink) => string;
}
