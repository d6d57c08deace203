import { GAP, NODE, type Direction, type Point } from "./layout";

/** A layout seen as rows of steps, whichever way it runs. */
export class Rows {
  private readonly taken = new Map<number, number[]>();
  private readonly down: boolean;
  private readonly breadth: number;
  private readonly depth: number;

  constructor(direction: Direction, corners: Iterable<Point> = []) {
    this.down = direction === "down";
    [this.breadth, this.depth] = this.down ? [NODE.width, NODE.height] : [NODE.height, NODE.width];
    for (const corner of corners) this.take(corner);
  }

  rowOf({ x, y }: Point): number {
    return Math.floor((this.down ? y : x) / (this.depth + GAP.along) + 0.01);
  }

  acrossOf({ x, y }: Point): number {
    return this.down ? x : y;
  }

  take(corner: Point): void {
    const row = this.rowOf(corner);
    (this.taken.get(row) ?? this.taken.set(row, []).get(row))?.push(this.acrossOf(corner));
  }

  /** The corner of the free place in a row that is nearest to the wanted one. */
  freePlace(row: number, wanted: number): Point {
    return this.point(row * (this.depth + GAP.along), this.clear(row, wanted, this.breadth + GAP.across));
  }

  /** Whether a line through this point would run through a step. */
  blocks(point: Point): boolean {
    const across = this.acrossOf(point) - this.breadth / 2;
    return this.clear(this.rowOf(point), across, this.breadth / 2) !== across;
  }

  /** A way from one step to a later one that goes round the steps between. */
  lanes(from: Point, to: Point): Point[] {
    const bends: Point[] = [];
    let across = (this.acrossOf(from) + this.acrossOf(to)) / 2;
    for (let row = this.rowOf(from) + 1; row < this.rowOf(to); row++) {
      across = this.clear(row, across, (this.breadth + GAP.across) / 2);
      bends.push(this.point(row * (this.depth + GAP.along) + this.depth / 2, across + this.breadth / 2));
    }
    return bends;
  }

  private clear(row: number, wanted: number, distance: number): number {
    const others = this.taken.get(row) ?? [];
    const isFree = (at: number): boolean => others.every((other) => Math.abs(other - at) > distance - 0.5);
    if (isFree(wanted)) return wanted;
    const beside = others.flatMap((other) => [other + distance, other - distance]);
    return beside.sort((a, b) => Math.abs(a - wanted) - Math.abs(b - wanted)).find(isFree) ?? wanted;
  }

  private point(along: number, across: number): Point {
    return this.down ? { x: across, y: along } : { x: along, y: across };
  }
}
