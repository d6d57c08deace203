import { z } from "zod";
import { decodeCursor } from "../http/cursor";

type Older = { OR?: [{ createdAt: { lt: Date } }, { createdAt: Date; id: { lt: string } }] };

export const cursorTime = z.iso.datetime().transform((text) => new Date(text));

/** The condition for the page after `cursor`, in a list that is ordered by `createdAt` and `id`, newest first. */
export function olderThan(cursor: string | undefined): Older {
  if (cursor === undefined) return {};
  const [createdAt, id] = decodeCursor(cursor, z.tuple([cursorTime, z.string()]));
  return { OR: [{ createdAt: { lt: createdAt } }, { createdAt, id: { lt: id } }] };
}
