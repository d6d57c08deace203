import { leafOf, type Sealed } from "../../core/audit/chain";
import { readCheckpoint, type Checkpoint } from "../../core/audit/checkpoint";
import { completeParts, joinParts, Tree, type Span, type Subtree } from "../../core/audit/merkle";
import type { Sql } from "../database/database";

/** Smaller subtrees are worked out from their leaves, which spares seven rows in eight. */
export const SMALLEST_STORED = 16;
const NO_HASH = "0".repeat(64);

export async function storedCheckpoint(db: Sql): Promise<Checkpoint | null> {
  const [head] = await db.query<{ checkpoint: string | null }>("SELECT checkpoint FROM log_head");
  return head?.checkpoint ? readCheckpoint(head.checkpoint) : null;
}

/** The tree as it was at a size, ready to grow. */
export async function storedTree(db: Sql, size: number): Promise<Tree> {
  const parts = completeParts({ start: 0, size });
  const hashOf = await readHashes(db, parts);
  return new Tree(parts.map((part) => ({ ...part, hash: hashOf(part) })));
}

/** Reads what it takes to hash these spans. Where rows are missing, the hash is one that no proof passes with. */
export async function readHashes(db: Sql, spans: readonly Span[]): Promise<(span: Span) => string> {
  const parts = [...new Map(spans.flatMap(completeParts).map((part) => [keyOf(part), part])).values()];
  const large = parts.filter(({ size }) => size >= SMALLEST_STORED);
  const small = parts.filter(({ size }) => size < SMALLEST_STORED);
  const found = [...(await readNodes(db, large)), ...(await workOutNodes(db, small))];
  const hashes = new Map(found.map((subtree) => [keyOf(subtree), subtree.hash]));
  return (span) => joinParts(completeParts(span).map((part) => hashes.get(keyOf(part)) ?? NO_HASH));
}

function readNodes(db: Sql, spans: readonly Span[]): Promise<Subtree[]> {
  return db.query<Subtree>(
    `SELECT size::float8, start::float8, (SELECT hash FROM log_node WHERE size = wanted.size AND start = wanted.start)
     FROM unnest($1::bigint[], $2::bigint[]) AS wanted (size, start)`,
    [spans.map(({ size }) => size), spans.map(({ start }) => start)],
  );
}

async function workOutNodes(db: Sql, spans: readonly Span[]): Promise<Subtree[]> {
  const blockOf = (index: number): number => index - (index % SMALLEST_STORED);
  const leaves = await db.query<Sealed & { index: number }>(
    `SELECT leaf.* FROM unnest($1::bigint[]) AS block, LATERAL (
       SELECT index::float8, stream, seq, hash FROM log_leaf
       WHERE index >= block AND index < block + ${SMALLEST_STORED} ORDER BY log_leaf.index) AS leaf`,
    [[...new Set(spans.map(({ start }) => blockOf(start)))]],
  );
  let block = new Tree();
  return leaves.flatMap((leaf) => {
    if (leaf.index === blockOf(leaf.index)) block = new Tree();
    return block.add(leafOf(leaf)).map((subtree) => ({ ...subtree, start: subtree.start + blockOf(leaf.index) }));
  });
}

function keyOf({ start, size }: Span): string {
  return `${start}+${size}`;
}
