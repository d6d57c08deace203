import type { Fault } from "../../sdk/types";

/** The input of a procedure cannot be used. Each fault's `path` is a JSON Pointer into it. */
export class InputError extends Error {
  override readonly name = "InputError";
  readonly faults: Fault[];

  constructor(faults: Fault[]) {
    super(["The input is not valid:", ...faults.map(({ message }) => `- ${message}`)].join("\n"));
    this.faults = faults;
  }
}
