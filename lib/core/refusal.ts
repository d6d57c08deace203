import { z } from "zod";
import { toPointer } from "./json";

export const faultSchema = z.object({
  code: z.string(),
  path: z.string().meta({ description: "A JSON Pointer into the request" }),
  message: z.string(),
  step_id: z.string().optional(),
});
export type Fault = z.infer<typeof faultSchema>;

export type RefusalKind =
  "malformed" | "unauthenticated" | "forbidden" | "not_found" | "conflict" | "too_large" | "invalid" | "too_many";

/** A request that is turned down, and so changes nothing. `code` is stable; `faults` names all that was found. */
export class Refusal extends Error {
  override readonly name = "Refusal";

  constructor(
    readonly kind: RefusalKind,
    readonly code: string,
    message: string,
    readonly faults: Fault[] = [{ code, path: "", message }],
  ) {
    super(message);
  }
}

export function invalid(code: string, faults: Fault[]): Refusal {
  const others = faults.length > 1 ? ` (and ${faults.length - 1} more)` : "";
  return new Refusal("invalid", code, `${faults[0]?.message}${others}`, faults);
}

export function faultsFromZod(error: z.ZodError): Fault[] {
  return error.issues.map((issue) => {
    const path = toPointer(issue.path);
    const ownCode: unknown = issue.code === "custom" ? issue.params?.code : undefined;
    return {
      code:
        typeof ownCode === "string" ? ownCode : issue.code === "unrecognized_keys" ? "unknown_field" : "invalid_field",
      path,
      message: path === "" ? issue.message : `${path}: ${issue.message}`,
    };
  });
}
