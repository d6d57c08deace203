export { DeadEndError, RunAbortedError, SignalboxError, ToolError } from "./errors";
export type { OpenRun } from "./open-run";
export type { PlannedRun } from "./planned-run";
export type { Run } from "./run";
export { Signalbox } from "./signalbox";
export type * from "./types";
