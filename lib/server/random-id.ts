import { randomBytes } from "node:crypto";

export function randomId(kind: "run" | "sap" | "stp" | "viw"): string {
  return `${kind}_${randomBytes(10).toString("hex")}`;
}
