import { atPointer, sameJson, type Json } from "@/lib/core/json";
import { RequestError } from "../api/request";

/** The message for the field at a JSON Pointer, or for anything inside it. */
export type FaultAt = (pointer: string) => string | undefined;

/** The server's faults in the body that was `sent`, but for those whose field has been changed since. */
export function faultsOf(error: Error | null, sent: object | undefined, now: object): FaultAt {
  const faults = error instanceof RequestError && error.status === 422 ? error.faults : [];
  return (pointer) => {
    const fault = faults.find(
      ({ path }) =>
        `${path}/`.startsWith(`${pointer}/`) &&
        sameJson(atPointer(sent as Json, path) ?? null, atPointer(now as Json, path) ?? null),
    );
    if (!fault) return undefined;
    const isBlank = fault.code === "invalid_field" && atPointer(now as Json, fault.path) === "";
    return isBlank ? "Fill this in" : fault.message.replace(`${fault.path}: `, "");
  };
}

/** Where the faults stand beside their fields, the form as a whole need only say that there are some. */
export function inBrief(error: Error | null, faultAt: FaultAt): Error | null {
  if (!(error instanceof RequestError) || error.status !== 422) return error;
  const left = error.faults.flatMap(({ path }) => faultAt(path) ?? []);
  if (left.length === 0) return null;
  return new Error(`Nothing was saved. ${left.length === 1 ? left[0] : `Mend the ${left.length} marked fields.`}`);
}
