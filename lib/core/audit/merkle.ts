import { hash } from "node:crypto";

/** Leaves `start` to `start + size - 1`. */
export interface Span {
  start: number;
  size: number;
}

/** A span with the Merkle Tree Hash of its leaves (RFC 9162, 2.1.1), in hex. */
export interface Subtree extends Span {
  hash: string;
}

export function hashLeaf(data: Uint8Array): string {
  return hash("sha256", Buffer.concat([Buffer.of(0), data]));
}

function hashNode(left: string, right: string): string {
  return hash("sha256", Buffer.from(`01${left}${right}`, "hex"));
}

/** The hash of a span, from those of its `completeParts`. */
export function joinParts(hashes: readonly string[]): string {
  return hashes.length === 0 ? hash("sha256", "") : hashes.reduceRight((right, left) => hashNode(left, right));
}

/** The complete subtrees that make up a span of the tree, largest first. They never change once they exist. */
export function completeParts({ start, size }: Span): Span[] {
  if (size === 0) return [];
  const first = powerOfTwoUpTo(size);
  return [{ start, size: first }, ...completeParts({ start: start + first, size: size - first })];
}

/** A growing tree, of which only the right edge is kept. */
export class Tree {
  /** `edge` has the `completeParts` of the tree so far. */
  constructor(private readonly edge: Subtree[] = []) {}

  get size(): number {
    const last = this.edge.at(-1);
    return last ? last.start + last.size : 0;
  }

  get root(): string {
    return joinParts(this.edge.map((part) => part.hash));
  }

  /** Returns the subtrees that this leaf completes, from the leaf itself upwards. */
  add(leafHash: string): Subtree[] {
    let newest: Subtree = { start: this.size, size: 1, hash: leafHash };
    const completed = [newest];
    for (let left = this.edge.at(-1); left?.size === newest.size; left = this.edge.at(-1)) {
      this.edge.pop();
      completed.push((newest = { start: left.start, size: left.size * 2, hash: hashNode(left.hash, newest.hash) }));
    }
    this.edge.push(newest);
    return completed;
  }
}

/** The spans whose hashes prove a leaf, from its neighbour upwards (2.1.3.1). `index` is below `size`. */
export function inclusionSpans(index: number, size: number): Span[] {
  return descend(size, index, (span) => span.size === 1).siblings;
}

/** The spans whose hashes prove that a tree grew from its first `older` leaves (2.1.4.1), with 0 < `older` ≤ `size`. */
export function consistencySpans(older: number, size: number): Span[] {
  const { reached, siblings } = descend(size, older - 1, (span) => span.start + span.size === older);
  return reached.start === 0 ? siblings : [reached, ...siblings];
}

export interface TreeHead {
  size: number;
  root: string;
}

export function provesInclusion(index: number, leafHash: string, path: readonly string[], tree: TreeHead): boolean {
  if (!(index >= 0 && index < tree.size)) return false;
  const spans = inclusionSpans(index, tree.size);
  return spans.length === path.length && climb(leafHash, index, spans, path) === tree.root;
}

export function provesConsistency(older: TreeHead, newer: TreeHead, path: readonly string[]): boolean {
  if (older.size === 0) return older.root === joinParts([]) && path.length === 0;
  if (older.size > newer.size) return false;
  const last = older.size - 1;
  const { reached, siblings } = descend(newer.size, last, (span) => span.start + span.size === older.size);
  // Where the older tree is one complete subtree, the proof leaves its hash out.
  const [shared = "", ...hashes] = reached.start === 0 ? [older.root, ...path] : path;
  if (hashes.length !== siblings.length) return false;
  const onTheLeft = hashes.filter((_, place) => (siblings[place]?.start ?? 0) < last);
  const olderRoot = onTheLeft.reduce((right, left) => hashNode(left, right), shared);
  return olderRoot === older.root && climb(shared, last, siblings, hashes) === newer.root;
}

/** Walks from the root towards a leaf until `isFarEnough`, and gathers the spans that it passes by, lowest first. */
function descend(
  size: number,
  index: number,
  isFarEnough: (span: Span) => boolean,
): { reached: Span; siblings: Span[] } {
  const siblings: Span[] = [];
  let reached: Span = { start: 0, size };
  while (!isFarEnough(reached)) {
    const left = { start: reached.start, size: powerOfTwoUpTo(reached.size - 1) };
    const right = { start: left.start + left.size, size: reached.size - left.size };
    siblings.unshift(index < right.start ? right : left);
    reached = index < right.start ? left : right;
  }
  return { reached, siblings };
}

function climb(from: string, index: number, siblings: readonly Span[], hashes: readonly string[]): string {
  return hashes.reduce(
    (below, sibling, place) =>
      (siblings[place]?.start ?? 0) < index ? hashNode(sibling, below) : hashNode(below, sibling),
    from,
  );
}

function powerOfTwoUpTo(limit: number): number {
  let power = 1;
  while (power * 2 <= limit) power *= 2;
  return power;
}
