import type { BuiltInModeId } from "../built-in-modes";

/** One thing that a rule holds against an output. */
export interface Finding {
  mode: BuiltInModeId;
  /** A JSON Pointer into the output. For a place inside an embedded document, the string that holds it. */
  path: string;
  /** Text to quote from there, best first. */
  quotes: string[];
  note: string;
}
