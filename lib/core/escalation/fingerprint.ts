import { digestOf } from "../hash";
import type { AttemptError } from "../run/attempt";

const STATUS_CODE =
  /(?:^|\b(?:http(?:\/[\d.]+)?|status|code|error|answered|returned|responded|with)\W{0,3})([45]\d\d)\b|\b([45]\d\d) (?=[a-z]+ (?:gateway|request|found|unavailable|many|timeout|server)|unauthorized|forbidden|conflict)/g;

/** Equal for one cause: the same tool and error, with ids, amounts and times taken out and status codes kept. */
export function fingerprintOf(tool: string | null, error: Partial<AttemptError> | null): string {
  const text = (error?.message ?? "").slice(0, 1000).toLowerCase();
  const statuses = [...text.matchAll(STATUS_CODE)].map((match) => match[1] ?? match[2]);
  const wording = text.split(/\s+/).map((word) => (/[\d@]/.test(word) ? "#" : word));
  const code = error?.code === undefined ? null : String(error.code);
  return digestOf([tool, error?.kind ?? null, code, statuses, wording]).slice(0, 16);
}
