import { z } from "zod";
import type { Page, pageQuery } from "../../contract/common";
import type { SavedView, savedViewBody } from "../../contract/team";
import { Refusal } from "../../core/refusal";
import { notFound } from "../../core/run/lookup";
import { actorOf } from "../access/users";
import type { Prisma } from "../database/generated/client";
import { decodeCursor, toPage } from "../http/cursor";
import type { Context } from "../http/route";
import { randomId } from "../random-id";

const MOST_VIEWS = 100;
const include = { user: true } as const;

/** One's own and the shared ones, by name. */
export async function listViews(
  { database, actor }: Context,
  { limit, cursor }: z.infer<typeof pageQuery>,
): Promise<Page<SavedView>> {
  const [name, id] = cursor === undefined ? ["", ""] : decodeCursor(cursor, z.tuple([z.string(), z.string()]));
  const rows = await database.prisma.savedView.findMany({
    where: { AND: [visibleTo(actor.id), { OR: [{ name: { gt: name } }, { name, id: { gt: id } }] }] },
    orderBy: [{ name: "asc" }, { id: "asc" }],
    take: limit + 1,
    include,
  });
  return toPage(rows, limit, (row) => [row.name, row.id], viewOf);
}

export function saveView(
  context: Context,
  { name, page, ...fields }: z.infer<typeof savedViewBody>,
): Promise<SavedView> {
  const { actor, changes } = context;
  if (actor.type !== "user") throw new Refusal("forbidden", "forbidden", "Only a person has saved views.");
  const key = { userId: actor.id, page, name };
  return context.commit(async (tx) => {
    const create = { ...key, ...fields, id: randomId("viw"), createdAt: new Date() };
    const row = await tx.prisma.savedView.upsert({ where: { userId_page_name: key }, create, update: fields, include });
    if ((await tx.prisma.savedView.count({ where: { userId: actor.id } })) > MOST_VIEWS) {
      throw new Refusal("invalid", "too_many_views", `A person can save ${MOST_VIEWS} views. Remove one first.`);
    }
    tx.afterCommit(() => changes.announce(null));
    return viewOf(row);
  });
}

/** An admin may remove a shared view, whose owner may have left. */
export function removeView(context: Context, id: string): Promise<SavedView> {
  const { actor, changes } = context;
  return context.commit(async (tx) => {
    const row = await tx.prisma.savedView.findFirst({ where: { id, ...visibleTo(actor.id) }, include });
    if (!row) throw notFound("saved view", id);
    if (row.userId !== actor.id && actor.role !== "admin") {
      throw new Refusal("forbidden", "not_the_owner", `Only ${row.user.email} or an admin can remove this view.`);
    }
    await tx.prisma.savedView.deleteMany({ where: { id } });
    tx.afterCommit(() => changes.announce(null));
    return viewOf(row);
  });
}

function visibleTo(userId: string): Prisma.SavedViewWhereInput {
  return { OR: [{ userId }, { shared: true }] };
}

function viewOf({
  id,
  name,
  page,
  query,
  shared,
  user,
  createdAt,
}: Prisma.SavedViewGetPayload<{ include: typeof include }>): SavedView {
  return {
    id,
    name,
    page: page as SavedView["page"],
    query,
    shared,
    owner: actorOf(user),
    created_at: createdAt.toISOString(),
  };
}
