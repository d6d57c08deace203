/** A fault in how Signalbox was set up or called. Its message says all that is needed, so no stack is shown. */
export class SetupError extends Error {
  override readonly name: string = "SetupError";
}
