import type { z } from "zod";
import type { Page } from "../../contract/common";
import { invalid } from "../../core/refusal";

type Key = readonly (string | number | Date)[];

/** An opaque form of the sort key of a page's last row. A date becomes RFC 3339 text. */
export function encodeCursor(key: Key): string {
  return Buffer.from(JSON.stringify(key)).toString("base64url");
}

export function decodeCursor<Tuple>(cursor: string, schema: z.ZodType<Tuple>): Tuple {
  try {
    return schema.parse(JSON.parse(Buffer.from(cursor, "base64url").toString(), refuseUnstorableText));
  } catch {
    const message = "The cursor is not a next_cursor of this list.";
    throw invalid("invalid_cursor", [{ code: "invalid_cursor", path: "/cursor", message }]);
  }
}

/** Makes a page from up to `limit + 1` rows: the extra row shows that there is another page. */
export function toPage<Row, Item>(
  rows: Row[],
  limit: number,
  keyOf: (row: Row) => Key,
  view: (row: Row) => Item,
): Page<Item> {
  const last = rows.length > limit ? rows[limit - 1] : undefined;
  return { data: rows.slice(0, limit).map(view), next_cursor: last === undefined ? null : encodeCursor(keyOf(last)) };
}

function refuseUnstorableText(_key: string, value: unknown): unknown {
  if (typeof value === "string" && (value.includes("\0") || !value.isWellFormed())) throw new RangeError();
  return value;
}
